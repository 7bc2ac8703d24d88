#pragma once

#include "course/edit_rule.h"

namespace warpschool::course {

// What stands for the edit rule in a lab: any file will do, if it is C++ text and not too long.
Edits read_whole_file(const std::string& source);

}  // namespace warpschool::course
