#pragma once

#include <optional>
#include <string>
#include <vector>

#include "teaching/classroom/lms_sheet.h"
#include "teaching/classroom/outcome.h"

namespace warpschool::classroom {

// A column of the sheet, and the lessons whose sum goes there.
struct Target {
  size_t column = 0;
  std::vector<Column> lessons;
};

// Where the points go in a Canvas or Moodle sheet. Each of `named` is "LESSON=HEADING", or a
// heading alone for the sum of all lessons. It may add columns to a Canvas sheet, and says so in
// `notes`. Throws a UsageError where it would have to guess.
std::vector<Target> find_targets(Sheet& sheet, const SheetLayout& layout, const std::string& file,
                                 const Outcomes& outcomes, const std::vector<std::string>& named,
                                 std::vector<std::string>& notes);

// Moodle's column of comments, which comes after the grade.
std::optional<size_t> feedback_column(const Row& header, size_t grade_column);

}  // namespace warpschool::classroom
