#pragma once

#include "simulator/runtime/modules.h"

namespace warpschool::runtime {

struct LaunchShape {
  results::Dim3 grid;
  results::Dim3 block;
  uint64_t dynamic_shared_bytes = 0;
  bool cooperative = false;
};

// Throws the Refusal that a GPU's runtime of this version would give, if any.
void check_shape(const Kernel& kernel, const LaunchShape& shape, int toolkit_version);

}  // namespace warpschool::runtime
