#pragma once

#include <cstdint>
#include <vector>

#include "simulator/ptx/module.h"

namespace warpschool::machine {

// Where the instructions of a function name one of its registers.
struct RegisterUses {
  uint32_t count = 0;
  uint32_t first = 0;
  uint32_t last = 0;
  // The first sets it, and no lane comes to the others by any way but through the first. So outside
  // that stretch its room is free for another register.
  bool is_temporary = false;
};

// By register.
std::vector<RegisterUses> register_uses_of(const ptx::Function& function);

}  // namespace warpschool::machine
