#pragma once

#include <span>
#include <vector>

#include "simulator/machine/tensor_map.h"
#include "simulator/machine/warp.h"

namespace warpschool::machine {

// What one bulk copy moves: rows of bytes, and where each lies in global and in shared memory.
struct Box {
  // The part of a row that is inside the tensor.
  struct Stretch {
    Address global = 0;
    uint64_t offset = 0;  // In the rows, as if each followed the one before.
    uint64_t size = 0;
  };

  static Box plain(Address global, uint64_t size, ptx::Type type);

  uint64_t bytes() const { return rows * row_bytes; }
  // Where the piece at `offset` in the rows lies, when the box starts at `start`.
  Address in_shared(Address start, uint64_t offset) const {
    return swizzled(start + offset / row_bytes * pitch + offset % row_bytes, swizzle_span);
  }

  ptx::Type type = ptx::Type::b8;
  uint64_t row_bytes = 0;
  uint64_t rows = 1;
  uint64_t pitch = 0;  // In shared memory.
  uint32_t swizzle_span = kPieceBytes;
  uint32_t alignment = kPieceBytes;  // Of its start in shared memory.
  uint16_t filler = 0;               // Repeated, for what a load finds outside the tensor.
  bool rounds_to_tf32 = false;
  bool flushes = true;          // When f32 is added.
  std::vector<Stretch> inside;  // Empty if the box is larger than any shared memory.
};

// The box with that corner of the tensor map at `address`. Ends the launch where a GPU would.
Box box_of_tensor(Warp& warp, unsigned lane, Address address, std::span<const int32_t> corner,
                  bool stores);

}  // namespace warpschool::machine
