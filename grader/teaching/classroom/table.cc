#include "teaching/classroom/table.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/encoding.h"
#include "support/errors.h"
#include "support/text.h"

namespace warpschool::classroom {
namespace {

Row letters_of_each(Row row) {
  for (std::string& cell : row) cell = letters_of(cell);
  return row;
}

std::optional<size_t> column_of(const Row& header, const Table::Headings& headings) {
  for (const std::string& heading : headings) {
    const auto found = std::ranges::find(header, letters_of(heading));
    if (found != header.end()) return found - header.begin();
  }
  return std::nullopt;
}

}  // namespace

Table::Table(Sheet sheet, std::string file, const std::vector<Headings>& required)
    : sheet_(std::move(sheet)), file_(std::move(file)) {
  for (size_t at = 0; at < sheet_.rows.size(); ++at) {
    const Row row = letters_of_each(sheet_.rows[at]);
    const auto has = [&](const Headings& headings) { return column_of(row, headings).has_value(); };
    if (header_.empty()) {
      if (std::ranges::all_of(required, has)) header_ = row;
      continue;
    }
    if (row == header_ || is_blank(row)) continue;
    // An unquoted "1,5" would otherwise be read as 1.
    if (row.size() > header_.size() && !is_blank({row.begin() + std::ssize(header_), row.end()}))
      throw support::UsageError(
          about(at, "it has more cells than the header; is a comma unquoted?"));
    rows_.push_back(at);
  }
  if (!header_.empty()) return;
  std::vector<std::string> names;
  names.reserve(required.size());
  for (const Headings& headings : required) names.push_back(headings.front());
  throw support::UsageError(fmt::format("{} has no header with the columns `{}`", file_,
                                        support::join(names, "` and `")));
}

std::string Table::cell(size_t row, const Headings& headings) const {
  const std::optional<size_t> column = column_of(header_, headings);
  if (!column || *column >= sheet_.rows[row].size()) return "";
  if (std::ranges::count(header_, header_[*column]) > 1)
    throw support::UsageError(fmt::format("{} has two columns `{}`", file_, header_[*column]));
  const std::string_view text = support::trim(sheet_.rows[row][*column]);
  return std::string(text.starts_with('\'') && !text.ends_with('\'') ? text.substr(1) : text);
}

std::vector<std::string> Table::other_headings(const std::vector<Headings>& known) const {
  Row others = header_;
  for (const Headings& headings : known) {
    if (const std::optional<size_t> column = column_of(header_, headings)) others[*column].clear();
  }
  std::erase(others, "");
  return others;
}

std::string Table::about(size_t row, const std::string& cause) const {
  return support::printable(fmt::format("{}, row {}: {}", file_, row + 1, cause));
}

}  // namespace warpschool::classroom
