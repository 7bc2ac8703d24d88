#pragma once

#include <optional>
#include <string>
#include <vector>

#include "teaching/classroom/sheet.h"
#include "teaching/classroom/student.h"

namespace warpschool::classroom {

enum class Lms : uint8_t { kNone, kCanvas, kMoodle };

// Where things are in an instructor's sheet, in whatever language it is.
struct SheetLayout {
  Lms lms = Lms::kNone;
  std::optional<size_t> header;           // The row. A plain list of ids may have none.
  std::optional<size_t> points_possible;  // Canvas's row.
  size_t lms_id_column = 0;
  std::vector<size_t> student_rows;
};

// Also pads every row to the header's width.
SheetLayout layout_of(Sheet& sheet);

// The row of each student, by the LMS's number or else by the student id or the folder's name.
// None for a student who is not on the sheet, or who cannot be told from another.
std::vector<std::optional<size_t>> match_rows(const Sheet& sheet, const SheetLayout& layout,
                                              const std::vector<Student>& students);

// Whether the text is one of the row's cells, or an e-mail address there up to its "@".
bool row_holds(const Row& row, const std::string& text);

// A row's first cells, to name it by.
std::string describe_row(const Row& row);

}  // namespace warpschool::classroom
