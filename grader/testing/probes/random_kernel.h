#pragma once

#include "testing/probes/probe.h"

namespace warpschool::probes {

/// How many seeds, from 0, are recorded.
inline constexpr unsigned kRandomKernelCount = 300;

/// A race-free kernel whose result PTX defines, however its lanes are scheduled. It has nested
/// branches, loops of data-dependent length, early exits, warp collectives under the masks of
/// their branches, and exchanges through shared memory.
Probe make_random_kernel(unsigned seed);

}  // namespace warpschool::probes
