#pragma once

#include "course/own_code.h"

namespace warpschool::course {

// Refuses a filling that takes over the given statement after it, leaves or jumps past a guard, or
// hides a name from the given code.
void check_containment(const OwnedCode& owned, const GivenNames& given,
                       std::vector<results::Finding>& refused);

}  // namespace warpschool::course
