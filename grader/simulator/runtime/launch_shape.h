#pragma once

#include "simulator/runtime/modules.h"

namespace warpschool::runtime {

struct LaunchShape {
  results::Dim3 grid;
  results::Dim3 block;
  uint64_t dynamic_shared_bytes = 0;
  bool cooperative = false;
  std::optional<results::Dim3> cluster;
};

// Takes in a cudaLaunchAttribute. Most are hints.
void apply_attribute(LaunchShape& shape, int32_t id, const std::array<uint32_t, 3>& value);

// The launch's own, or else the kernel's. Nothing for a launch without clusters.
std::optional<results::Dim3> cluster_of(const Kernel& kernel, const LaunchShape& shape);
uint32_t most_cluster_blocks(const Kernel& kernel);

// Throws the Refusal that a GPU's runtime of this version would give, if any.
void check_shape(const Kernel& kernel, const LaunchShape& shape, int toolkit_version);

}  // namespace warpschool::runtime
