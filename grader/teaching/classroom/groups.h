#pragma once

#include <string>

#include "teaching/classroom/class_folder.h"
#include "teaching/classroom/sheet.h"

namespace warpschool::classroom {

// From a sheet of students and their groups, gives each submission the group that it is named
// after, or else the group of the student who handed it in. Throws a UsageError.
void apply_groups(ClassRecord& record, Sheet sheet, const std::string& file);

}  // namespace warpschool::classroom
