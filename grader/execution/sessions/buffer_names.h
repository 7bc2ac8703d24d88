#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpschool::sessions {

// What the source calls an allocation. Each element of `calls` is source text from the line of one
// call on its stack onwards, innermost first.
std::optional<std::string> buffer_name_from(const std::vector<std::string_view>& calls);

}  // namespace warpschool::sessions
