#pragma once

#include "course/own_code.h"

namespace warpschool::course::python {

// Refuses what the student wrote in the open slots, where it could change what the given code
// means: by rebinding a name, by changing an object that given code uses, or by skipping a guard.
std::vector<results::Finding> judge_own_code(const std::vector<Slot>& slots, const Code& code,
                                             const std::vector<Step>& steps);

}  // namespace warpschool::course::python
