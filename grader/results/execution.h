#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "results/counters.h"
#include "results/finding.h"

namespace warpschool::results {

inline constexpr int kWarpSize = 32;

enum class MemorySpace : uint8_t { kGlobal, kShared };

// One warp's request, kept to be drawn.
struct WarpAccess {
  MemorySpace space = MemorySpace::kGlobal;
  bool is_store = false;
  int line = 0;
  Dim3 block;
  uint32_t warp = 0;          // Within its block.
  std::string buffer;         // The allocation or shared variable of the first active lane.
  uint32_t element_size = 1;  // Of that buffer, or the access width where it is unknown.
  uint32_t width = 0;         // Bytes per lane.
  uint32_t active = 0;        // Bit i: lane i takes part.
  uint32_t cost = 0;          // Global: sectors. Shared: passes.
  // In bytes from the start of the buffer. Add `base_offset` to tell a lane's sector or bank.
  std::array<int64_t, kWarpSize> offsets{};
  uint32_t base_offset = 0;  // The buffer's address modulo 128.

  bool operator==(const WarpAccess&) const = default;
};

// Warp-level executions by full opcode: {"ld.global.nc.v4.f32", 8}.
using InstructionCounts = std::map<std::string, uint64_t>;

struct LineProfile {
  std::string file;
  int line = 0;
  Counters counters;
  InstructionCounts instructions;
  std::vector<WarpAccess> costliest;  // The first costliest request of each space and direction.

  bool operator==(const LineProfile&) const = default;
};

struct Launch {
  std::string kernel;  // As the source spells it: "add<4>".
  std::string symbol;  // As the PTX spells it.
  Dim3 grid;
  Dim3 block;
  uint32_t shared_bytes = 0;  // Static and dynamic.
  Counters counters;
  InstructionCounts instructions;
  std::vector<LineProfile> lines;
  std::vector<WarpAccess> accesses;  // Only in results that release 1 stored.
  uint64_t span = 0;                 // The instructions of its busiest warp.

  bool operator==(const Launch&) const = default;
};

// One call of the CUDA runtime. A launch, however it was spelt, has the name "launch".
struct RuntimeCall {
  std::string name;     // "cudaEventRecord"
  std::string kernel;   // Of a launch.
  uint64_t stream = 0;  // 0 is the default stream.
  uint64_t object = 0;  // The event, or the address written to, allocated or freed.
  uint64_t other = 0;   // The end event of cudaEventElapsedTime, or the source of a copy.
  uint64_t bytes = 0;
  double value = 0;  // The milliseconds that cudaEventElapsedTime returned.
  int error = 0;

  bool operator==(const RuntimeCall&) const = default;
};

// Memory that the code got from the CUDA runtime, and has not given back.
struct Leak {
  uint64_t bytes = 0;
  std::string buffer;  // These two only on request.
  int line = 0;        // Of the allocation.
};

// What a piece of student code did. A GPU run has only findings.
struct Execution {
  std::vector<Finding> findings;
  std::vector<Launch> launches;
  std::vector<RuntimeCall> calls;
  uint64_t bytes_to_host = 0;  // That copies and kernels brought from the device into host memory.
  std::vector<Leak> leaks;

  Counters total() const;
};

}  // namespace warpschool::results
