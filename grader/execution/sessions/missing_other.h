#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace warpschool::sessions {

// As any type it is a finite number that nobody would choose, and as a float a large one. A NaN
// would get past a maximum.
inline constexpr uint64_t kInPlaceOfOther = 0x7A7A'7A7A'7A7A'7A7A;

// The masked-off elements of a Triton load with no `other` are undefined, and its compiler happens
// to make them zero. This gives them kInPlaceOfOther, and changes no count of instructions.
std::string with_missing_other_exposed(std::string_view ptx, std::string_view ttgir);

}  // namespace warpschool::sessions
