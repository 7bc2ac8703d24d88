#pragma once

#include <string>
#include <vector>

#include "teaching/classroom/outcome.h"
#include "teaching/classroom/sheet.h"

namespace warpschool::classroom {

struct Export {
  Sheet sheet;
  size_t students_filled = 0;
  std::vector<std::string> notes;
};

// Fills in an instructor's own Canvas gradebook or Moodle worksheet, scaled to its maximum points.
// Each of `columns` is "LESSON=HEADING", or a heading alone for the sum of all lessons. Throws a
// UsageError if the sheet is neither kind, or lacks a column that was named.
Export fill_sheet(Sheet sheet, const std::string& file, const Outcomes& outcomes,
                  const std::vector<std::string>& columns);

}  // namespace warpschool::classroom
