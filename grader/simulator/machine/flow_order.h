#pragma once

#include <cstdint>
#include <vector>

#include "simulator/ptx/module.h"

namespace warpschool::machine {

// For each instruction of a function, and for its end, those that may come next.
using Graph = std::vector<std::vector<uint32_t>>;
Graph successors_in(const ptx::Function& function);

// A position for each instruction, and for the end of the function, such that control only moves
// to later ones except to repeat a loop, and all of a loop comes before whatever follows it.
// The compiler's own layout is no such order: it moves rare branches behind the return.
std::vector<uint32_t> flow_order(const ptx::Function& function);

}  // namespace warpschool::machine
