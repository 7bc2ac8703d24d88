#include "teaching/classroom/sheet.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include <cctype>
#include "results/params.h"
#include "support/encoding.h"
#include "support/errors.h"
#include "support/text.h"
#include "teaching/classroom/legacy_text.h"

namespace warpschool::classroom {
namespace {

constexpr std::string_view kDelimiters = ",;\t|";

struct Split {
  std::vector<Row> rows;
  int open_quote_line = 0;
};

Split split_rows(std::string_view text, char delimiter) {
  Split split{{{""}}};
  int line = 1;
  for (size_t at = 0; at < text.size(); ++at) {
    std::string& cell = split.rows.back().back();
    const char letter = text[at];
    line += letter == '\n' ? 1 : 0;
    if (split.open_quote_line != 0) {
      if (letter != '"' || text.substr(at, 2) == "\"\"") {
        cell += letter;
        at += letter == '"' ? 1 : 0;
      } else {
        split.open_quote_line = 0;
      }
    } else if (letter == '"' && support::trim(cell).empty()) {
      cell.clear();
      split.open_quote_line = line;
    } else if (letter == delimiter) {
      split.rows.back().emplace_back();
    } else if (letter == '\n') {
      split.rows.push_back({""});
    } else {
      cell += letter;
    }
  }
  if (split.rows.back() == Row{""}) split.rows.pop_back();
  return split;
}

// The right delimiter gives many rows of one width. Commas in names and numbers do not.
char find_delimiter(std::string_view text) {
  const auto agreement = [&](char delimiter) {
    std::map<size_t, size_t> rows_by_width;
    std::pair<size_t, size_t> best;
    for (const Row& row : split_rows(text, delimiter).rows) {
      if (row.size() > 1) best = std::max(best, {++rows_by_width[row.size()], row.size()});
    }
    return best;
  };
  return std::ranges::max(kDelimiters, {}, agreement);
}

bool uses_decimal_comma(const std::vector<Row>& rows, char delimiter) {
  for (const Row& row : rows) {
    for (const std::string& cell : row) {
      const size_t mark = cell.find_last_of(".,");
      if (mark != std::string::npos && cell.size() - mark != 4 && number_in_cell(cell))
        return cell[mark] == ',';
    }
  }
  return delimiter == ';';
}

std::string csv_cell(std::string cell, char delimiter, bool verbatim) {
  if (!verbatim) cell = support::printable(cell);
  if (!verbatim && cell.size() > 1 &&
      std::string_view("=+-@\t").find(cell[0]) != std::string_view::npos && !number_in_cell(cell))
    cell.insert(0, "'");
  if (cell.find_first_of({delimiter, '"', '\n'}) == std::string::npos) return cell;
  return '"' + support::replace_all(cell, "\"", "\"\"") + '"';
}

}  // namespace

std::string Sheet::load_text(const fs::path& file, const std::string& encoding) {
  if (!fs::is_regular_file(file)) throw support::UsageError("there is no file " + file.string());
  const std::string bytes = support::read_file(file);
  // The mark makes spreadsheet programs read what we write back as UTF-8.
  return is_unicode(bytes) ? bytes : "\xEF\xBB\xBF" + require_utf8(bytes, encoding, file.string());
}

Sheet Sheet::parse(const std::string& bytes, const std::string& file) {
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
    throw support::UsageError(file + " is a spreadsheet program's own format; save it as CSV");
  }
  std::string text = support::decode_text(bytes);
  const bool declared = text.starts_with("sep=") && text.size() > 5 && text[5] == '\n';
  const char delimiter = declared ? text[4] : find_delimiter(text);
  if (declared) text.erase(0, 6);
  Split split = split_rows(text, delimiter);
  if (split.open_quote_line != 0) {
    throw support::UsageError(fmt::format("{}:{}: a quote is never closed", file,
                                          split.open_quote_line + (declared ? 1 : 0)));
  }
  const bool decimal_comma = uses_decimal_comma(split.rows, delimiter);
  const bool marked = bytes.starts_with("\xEF\xBB\xBF") || bytes.starts_with("\xFF\xFE") ||
                      bytes.starts_with("\xFE\xFF");
  return {std::move(split.rows), delimiter, decimal_comma, marked,
          bytes.find('\r') != std::string::npos};
}

std::string Sheet::to_csv() const {
  std::string text = byte_order_mark ? "\xEF\xBB\xBF" : "";
  for (const Row& row : rows) {
    for (size_t column = 0; column < row.size(); ++column) {
      text += (column > 0 ? std::string(1, delimiter) : "") +
              csv_cell(row[column], delimiter, column == verbatim_column);
    }
    text += crlf ? "\r\n" : "\n";
  }
  return text;
}

std::string Sheet::format(double number) const {
  const std::string text = results::format_number(std::round(number * 100) / 100);
  return decimal_comma ? support::replace_all(text, ".", ",") : text;
}

std::optional<double> number_in_cell(const std::string& cell) {
  const std::string text =
      support::replace_all(support::trim(support::fold_to_ascii(cell)), ",", ".");
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value))
    return std::nullopt;
  return value;
}

std::string plain_cell(const std::string& cell) {
  const std::string text = support::lowercase(support::trim(support::fold_to_ascii(cell)));
  return text.starts_with('\'') ? text.substr(1) : text;
}

std::string letters_of(const std::string& cell) {
  std::string text = plain_cell(cell);
  std::erase_if(text, [](unsigned char byte) { return byte < 0x80 && std::isalnum(byte) == 0; });
  return text;
}

bool is_blank(const Row& row) {
  return std::ranges::all_of(row, [](const std::string& cell) { return letters_of(cell).empty(); });
}

}  // namespace warpschool::classroom
