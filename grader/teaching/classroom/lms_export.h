#pragma once

#include <string>
#include <vector>

#include "teaching/classroom/outcome.h"
#include "teaching/classroom/sheet.h"

namespace warpschool::classroom {

struct ExportOptions {
  std::vector<std::string> columns;  // See find_targets.
  bool overwrite = false;            // Replace a mark that differs, and a comment that we wrote.
};

struct Export {
  Sheet sheet;
  size_t students_matched = 0;
  size_t cells_filled = 0;
  size_t marks_kept = 0;  // Those that `overwrite` would replace.
  std::vector<std::string> notes;
};

// Fills in an instructor's own Canvas gradebook or Moodle worksheet, scaled to its maximum points.
// No cell is ever emptied, and one that holds anything but a number, such as EX, never changes.
// Throws a UsageError if the sheet is neither kind, or a column is in doubt.
Export fill_sheet(Sheet sheet, const std::string& file, const Outcomes& outcomes,
                  const ExportOptions& options);

}  // namespace warpschool::classroom
