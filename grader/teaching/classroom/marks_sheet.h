#pragma once

#include <string>
#include <vector>

#include "teaching/classroom/outcome.h"
#include "teaching/classroom/sheet.h"

// Marks in bulk: a sheet goes out, the instructor fills in `points` and `comment`, and it comes
// back.
namespace warpschool::classroom {

// A row for each question that a person marks, each other mark given, and each lesson's whole
// score. The two columns to fill start empty, so that an old sheet cannot undo a newer mark.
Sheet marks_sheet(const Outcomes& outcomes);

// Throws a UsageError that lists the rows at fault.
std::vector<MarkChange> changes_in(Sheet sheet, const std::string& file, const Outcomes& outcomes);

}  // namespace warpschool::classroom
