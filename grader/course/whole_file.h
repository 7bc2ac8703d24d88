#pragma once

#include "course/edit_rule.h"

namespace warpschool::course {

// What stands for the edit rule in a lab: any file will do, if it is text of its language and not
// too long.
Edits read_whole_file(const std::string& source,
                      results::Language language = results::Language::kCuda);

}  // namespace warpschool::course
