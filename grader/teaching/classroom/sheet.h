#pragma once

#include <optional>
#include <string>
#include <vector>

namespace warpschool::classroom {

using Row = std::vector<std::string>;

// A CSV file, with enough of its dialect to write it back as its owner's programs expect it.
struct Sheet {
  std::vector<Row> rows;
  char delimiter = ',';
  bool decimal_comma = false;
  bool byte_order_mark = false;
  bool crlf = false;

  // Any encoding that support::decode_text reads; commas, semicolons or tabs. Throws a UsageError
  // that names `file` and the line of a quote that is never closed.
  static Sheet parse(const std::string& bytes, const std::string& file);

  // UTF-8. A cell that a spreadsheet would take for a formula gets a leading apostrophe.
  std::string to_csv() const;

  // To two decimals at most, with this sheet's decimal mark.
  std::string format(double number) const;
};

// With either decimal mark.
std::optional<double> number_in_cell(const std::string& cell);

// For comparing: trimmed, in small letters, and without the apostrophe that keeps a cell text.
std::string plain_cell(const std::string& cell);

}  // namespace warpschool::classroom
