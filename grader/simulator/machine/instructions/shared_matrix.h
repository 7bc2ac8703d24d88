#pragma once

#include <span>

#include "simulator/machine/warp.h"

namespace warpschool::machine {

// An operand of wgmma in shared memory. A line is a row of A or a column of B: 32 bytes along k.
struct SharedMatrix {
  static constexpr uint32_t kLineBytes = 32;

  uint64_t descriptor = 0;
  ptx::Type type = ptx::Type::f16;
  bool transposed = false;  // Neighbours in memory are in different lines, and not along k.
  uint32_t first_line = 0;
  uint32_t lines = 0;
};

// Fills `elements`, line after line, and tells the observers. After a fault they are zeros.
// Spare lines may be undefined, so the taint that it returns is that of the operand's corner.
Taint read_shared_matrix(Warp& warp, const SharedMatrix& matrix, Operation operation,
                         std::span<uint32_t> elements);

}  // namespace warpschool::machine
