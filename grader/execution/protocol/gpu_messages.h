#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "simulator/protocol/message.h"

// What the grader asks of the GPU driver program. The program decides nothing: it moves bytes,
// calls entries and reads the card's clock.
namespace warpschool::protocol {

inline constexpr int kGpuSocket = 3;
inline constexpr int kGpuOutputPipe = 4;  // Becomes the program's standard output and error.

// Exported by a library that was built for a card: int(const char** text). Each library has its own
// copy of the CUDA runtime, and only that copy knows of a launch that was refused.
inline constexpr const char* kErrorProbe = "warpschool_take_error";

enum class GpuRequest : uint32_t {
  kDescribe,  // -> GpuFacts, the card's name, the path of the driver library
  kOpen,      // Takes the card's primary context.
  kLoad,      // A path. Libraries are numbered from 0 as they are loaded.
  kAllocate,  // uint64_t bytes -> uint64_t address
  kFree,      // uint64_t address
  kWrite,     // uint64_t address, bytes
  kRead,      // uint64_t address, uint64_t bytes -> bytes
  kChange,    // GpuChanges
  kCall,      // uint32_t library, a call -> the runtime's int32_t error, its text, the result
  kTime,      // uint32_t library, GpuChanges before and after, a call -> float milliseconds
  kTimeIdle,  // -> float milliseconds, of a kernel that does nothing
};

enum class GpuReply : uint32_t {
  kDone,
  kFailed,  // GpuFailure, int32_t CUDA error code, text
};

enum class GpuFailure : uint8_t {
  kNoDriver,
  kLibrary,  // It cannot be loaded, or lacks the entry.
  kDriver,   // A call of ours failed, perhaps because a kernel had faulted.
  kRuntime,  // The library's runtime held an error after the call.
};

struct GpuFacts {
  std::array<uint8_t, 16> uuid{};
  uint64_t memory_bytes = 0;
  int32_t driver_version = 0;  // 13000 is CUDA 13.0.
  int32_t major = 0;
  int32_t minor = 0;
  int32_t multiprocessors = 0;
  int32_t clock_khz = 0;
  int32_t memory_clock_khz = 0;
  int32_t memory_bus_bits = 0;
  int32_t l2_bytes = 0;
  int32_t resident_threads = 0;  // This and the next two: of one multiprocessor.
  int32_t resident_blocks = 0;
  int32_t shared_bytes = 0;
  int32_t reserved_shared_bytes = 0;  // Of each block.
};

struct GpuFill {
  uint64_t address = 0;
  uint64_t bytes = 0;
  uint64_t pattern = 0;  // 16 bits, of which the low byte goes to even addresses.
};

struct GpuCopy {
  uint64_t to = 0;
  uint64_t from = 0;
  uint64_t bytes = 0;
};

// Done in order on the card: the fills, then the copies.
struct GpuChanges {
  std::vector<GpuFill> fills;
  std::vector<GpuCopy> copies;
};

void put_changes(Writer& message, const GpuChanges& changes);
GpuChanges get_changes(Reader& message);

}  // namespace warpschool::protocol
