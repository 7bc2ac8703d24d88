#pragma once

#include <optional>
#include <vector>

#include "simulator/machine/program.h"

namespace warpschool::checks {

// A branch whose ways do nothing but compute values until they meet again. That is what -G makes
// of `?:`, `&&` and `||`, where the optimiser would select.
struct Choice {
  uint32_t join = 0;                   // The instruction at which they meet.
  std::vector<machine::Slot> results;  // All that they may have set by then.
};

// Nothing if the instruction is no such branch.
std::optional<Choice> choice_at(const machine::Program& program, uint32_t pc);

}  // namespace warpschool::checks
