#include "cli/names.h"

#include <fmt/format.h>

#include "support/errors.h"
#include "support/text.h"

namespace warpschool::cli {

std::vector<std::string> names_in(const Arguments& arguments, const std::string& option) {
  std::vector<std::string> names;
  for (const std::string& name :
       support::split(support::join(arguments.values(option), ","), ',')) {
    if (!support::trim(name).empty()) names.emplace_back(support::trim(name));
  }
  if (arguments.has(option) && names.empty())
    throw support::UsageError(fmt::format("--{} takes lessons, such as 01,02", option));
  return names;
}

}  // namespace warpschool::cli
