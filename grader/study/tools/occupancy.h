#pragma once

#include "execution/gpu/card.h"
#include "results/tuning.h"

namespace warpschool::tools {

struct BlockNeeds {
  uint32_t threads = 0;
  uint32_t registers = 0;  // Of each thread.
  uint32_t shared_bytes = 0;
};

results::Occupancy occupancy_of(const BlockNeeds& block, const gpu::Multiprocessor& limits);

}  // namespace warpschool::tools
