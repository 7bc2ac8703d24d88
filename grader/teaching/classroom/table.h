#pragma once

#include <optional>
#include <string>
#include <vector>

#include "teaching/classroom/sheet.h"

namespace warpschool::classroom {

// A sheet that an instructor fills in, read by its headings. Case, spaces and punctuation in a
// heading do not count. Titles above the header, rules and repeated headers are passed over.
class Table {
 public:
  using Headings = std::vector<std::string>;  // The names of one column, the preferred one first.

  // The header is the first row that has one of each. Throws a UsageError if there is none.
  Table(Sheet sheet, std::string file, const std::vector<Headings>& required);

  const std::vector<size_t>& rows() const { return rows_; }
  // Trimmed. Empty if there is no such column.
  std::string cell(size_t row, const Headings& headings) const;

  // The headings that are none of these, and may be misspelt.
  std::vector<std::string> other_headings(const std::vector<Headings>& known) const;

  // "dates.csv, row 3: cause"
  std::string about(size_t row, const std::string& cause) const;

 private:
  Sheet sheet_;
  std::string file_;
  Row header_;
  std::vector<size_t> rows_;
};

// A column that names a student: ours, Canvas's in its export of groups, or Gradescope's.
inline const Table::Headings kStudentHeadings = {"student",        "student id", "submission",
                                                 "canvas user id", "sid",        "id"};

}  // namespace warpschool::classroom
