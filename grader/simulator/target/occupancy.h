#pragma once

#include "results/tuning.h"
#include "simulator/target/target.h"

namespace warpschool::target {

struct BlockNeeds {
  uint32_t threads = 0;
  uint32_t registers = 0;  // Of each thread.
  uint32_t shared_bytes = 0;
};

results::Occupancy occupancy_of(const BlockNeeds& block, const Multiprocessor& limits);

// The largest block that has registers enough.
uint32_t max_threads(uint32_t registers_per_thread);

// The most shared memory that each of so many blocks on one multiprocessor can have.
uint32_t shared_bytes_for(uint32_t blocks, const Multiprocessor& limits);

}  // namespace warpschool::target
