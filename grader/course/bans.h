#pragma once

#include "course/lesson.h"
#include "course/toml.h"

namespace warpschool::course {

// A lab's [bans] table.
Bans parse_bans(const TomlNode& table);

// `name` is a path from the header's include folder. A pattern may leave out its first folders.
bool bans_header(const Bans& bans, const std::string& name);
bool bans_call(const Bans& bans, const std::string& name);

}  // namespace warpschool::course
