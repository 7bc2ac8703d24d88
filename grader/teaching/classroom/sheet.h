#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/files.h"

namespace warpschool::classroom {

using Row = std::vector<std::string>;

// A CSV file, with enough of its dialect to write it back as its owner's programs expect it.
struct Sheet {
  std::vector<Row> rows;
  char delimiter = ',';
  bool decimal_comma = false;
  bool byte_order_mark = false;
  bool crlf = false;
  std::optional<size_t> verbatim_column;  // The LMS imports it, so it gets no apostrophes.

  // The file as Unicode. Throws a UsageError if it is in another encoding than the one named.
  static std::string load_text(const fs::path& file, const std::string& encoding);
  static Sheet load(const fs::path& file, const std::string& encoding) {
    return parse(load_text(file, encoding), file.string());
  }

  // Any encoding that support::decode_text reads; commas, semicolons or tabs. Throws a UsageError
  // that names `file` and the line of a quote that is never closed.
  static Sheet parse(const std::string& bytes, const std::string& file);

  // UTF-8, without control characters. A cell that a spreadsheet would take for a formula gets a
  // leading apostrophe.
  std::string to_csv() const;

  // To two decimals at most, with this sheet's decimal mark.
  std::string format(double number) const;
};

// With either decimal mark.
std::optional<double> number_in_cell(const std::string& cell);

// For comparing: trimmed, in small letters, and without the apostrophe that keeps a cell text.
std::string plain_cell(const std::string& cell);

// The plain cell's letters and digits alone: a folder's name keeps no more of a name than that.
std::string letters_of(const std::string& cell);

// Whether it has no letter or digit, like an empty row or a rule of dashes.
bool is_blank(const Row& row);

}  // namespace warpschool::classroom
