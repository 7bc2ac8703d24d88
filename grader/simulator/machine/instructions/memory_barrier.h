#pragma once

#include "simulator/machine/block.h"

namespace warpschool::machine {

// A copy that the lane has started will count its bytes at the mbarrier with this address.
void count_at_barrier(Warp& warp, unsigned lane, Address barrier, Operation operation,
                      uint64_t bytes, Engine engine = Engine::kCopy);

// If a warp has tested an mbarrier in vain since the step `lately`, makes the stop say so.
void blame_memory_barrier(const Cluster& cluster, uint64_t lately, Stop& stop);

}  // namespace warpschool::machine
