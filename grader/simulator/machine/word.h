#pragma once

#include <cstdint>

namespace warpschool::machine {

inline constexpr uint32_t kWordSize = 4;

}  // namespace warpschool::machine
