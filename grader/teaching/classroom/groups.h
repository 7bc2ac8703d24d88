#pragma once

#include <string>

#include "teaching/classroom/class_folder.h"
#include "teaching/classroom/sheet.h"

namespace warpschool::classroom {

// Equal for two spellings of one group's name. Unlike letters_of, it keeps 1.11 and 11.1 apart.
std::string group_key(const std::string& name);

// From a sheet of students and their groups, gives each submission the group that it is named
// after, or else the group of the student who handed it in. One that is named after its group
// is the only one to stand for the members. Throws a UsageError.
void apply_groups(ClassRecord& record, Sheet sheet, const std::string& file);

}  // namespace warpschool::classroom
