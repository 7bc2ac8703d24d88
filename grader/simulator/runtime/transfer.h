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

struct Copy {
  Rows to;
  Rows from;
  Extent extent;
  Direction direction = Direction::kDefault;
};

// What a memset repeats: the low `size` bytes of the value.
struct Pattern {
  uint32_t value = 0;
  uint32_t size = 1;
};

// Every copy and every memset, with the checks and the waits of the real runtime.
void copy(Context& context, const Copy& what, Queue queue);
void fill(Context& context, Rows to, Pattern pattern, Extent extent, Queue queue);
// For a graph, in which the host waits for none of them.
Task copy_task(Context& context, const Copy& what);
Task fill_task(Context& context, Rows to, Pattern pattern, Extent extent);

// The call in progress touches the memory, in a stream. That is checked against other streams, and
// against the host until it has waited.
void put_in_flight(Context& context, const machine::Allocation& buffer, Touch touch, Ticket ticket);

// These two are in copy_functions.cc. The first reads a cudaMemcpy3DParms.
Copy read_copy(Context& context, Address parameters);
// The address of a part of a variable, for a copy that usually goes in the direction `usual`.
Address within_symbol(Context& context, Address symbol, Range part, Direction direction,
                      Direction usual);

}  // namespace warpschool::runtime
