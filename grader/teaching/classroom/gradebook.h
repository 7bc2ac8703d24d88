#pragma once

#include <string>

#include "teaching/classroom/outcome.h"

namespace warpschool::classroom {

// A row for each student, and a column for each lesson. A cell that waits for the instructor is
// empty.
std::string gradebook_csv(const Outcomes& outcomes);
std::string gradebook_json(const Outcomes& outcomes);

}  // namespace warpschool::classroom
