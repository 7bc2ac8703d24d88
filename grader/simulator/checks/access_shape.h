#pragma once

#include "simulator/checks/check.h"

namespace warpschool::checks {

// How the threads of a faulty access lie beside each other: evidence for advice.
struct AccessShape {
  AccessShape() = default;
  AccessShape(const machine::LaunchContext& launch, const machine::MemoryAccess& access);

  // Each thread moves a wide value that reaches into its neighbour's.
  bool overlaps(uint32_t element_size) const {
    return widest > element_size && stride > 0 && stride < extent;
  }

  int64_t stride = 0;  // Bytes from one thread's address to the next one's. Zero if unknown.
  // The compiler may split one expression, such as a structure's copy, into several instructions.
  int64_t extent = 0;   // The bytes that they cover together.
  uint32_t widest = 0;  // Of them.
};

Phrase overlap_nudge(const AccessShape& shape);

}  // namespace warpschool::checks
