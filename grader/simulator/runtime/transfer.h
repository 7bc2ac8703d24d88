#pragma once

#include "simulator/runtime/context.h"

namespace warpschool::runtime {

// cudaMemcpyKind
enum class Direction : uint32_t {
  kHostToHost,
  kHostToDevice,
  kDeviceToHost,
  kDeviceToDevice,
  kDefault,
};

struct Extent {
  uint64_t width = 0;  // In bytes.
  uint64_t height = 1;
  uint64_t depth = 1;
};

// Rows of bytes in memory. Plain memory is one row.
struct Rows {
  Address start = 0;
  uint64_t pitch = 0;
  uint64_t rows_per_slice = 1;
};

// How a call orders its work: in the stream of an Async function, or else in the default stream.
using Queue = std::optional<StreamId>;

// Every copy and every memset, with the checks and the waits of the real runtime.
void copy(Context& context, Rows to, Rows from, Extent extent, Direction direction, Queue queue);
void fill(Context& context, Rows to, std::byte value, Extent extent, Queue queue);

}  // namespace warpschool::runtime
