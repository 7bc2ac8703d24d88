#pragma once

#include <string>
#include <string_view>

namespace warpschool::support {

std::string base64_of(std::string_view bytes);

}  // namespace warpschool::support
