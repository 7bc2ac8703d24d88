#pragma once

#include <optional>
#include <string>
#include <vector>

#include "teaching/classroom/sheet.h"
#include "teaching/classroom/student.h"

namespace warpschool::classroom {

// Where things are in an instructor's sheet, in whatever language it is.
struct SheetLayout {
  Lms lms = Lms::kNone;
  std::optional<size_t> header;           // The row. A plain list of ids may have none.
  std::optional<size_t> points_possible;  // Canvas's row.
  size_t lms_id_column = 0;
  std::vector<size_t> student_rows;
  // Moodle's columns, where their headings are in a language that we know.
  std::optional<size_t> status_column;
  std::optional<size_t> group_column;
};

// Also pads every row to the header's width.
SheetLayout layout_of(Sheet& sheet);

// "123" of "Participant 123".
std::string trailing_number(const std::string& cell);

// A row's first cells, to name it by.
std::string describe_row(const Row& row, const SheetLayout& layout);

}  // namespace warpschool::classroom
