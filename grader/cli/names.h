#pragma once

#include <string>
#include <vector>

#include "cli/command.h"

namespace warpschool::cli {

// The lessons that an option names, between commas or by being repeated. Throws a UsageError if it
// is given and names none.
std::vector<std::string> names_in(const Arguments& arguments, const std::string& option);

}  // namespace warpschool::cli
