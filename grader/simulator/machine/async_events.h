#pragma once

#include <cstdint>

#include "simulator/machine/program.h"

// The terms in which observers hear of phased barriers and of work that no thread does itself.
namespace warpschool::machine {

// Where threads of a cluster arrive without waiting, and later wait for the end of a phase.
struct Gate {
  static constexpr uint32_t kClusterBarrier = ~uint32_t{0};
  static constexpr uint32_t kFirstWarpgroup = kClusterBarrier - kMaxWarps;

  uint32_t rank = 0;
  uint32_t offset = kClusterBarrier;  // Of an mbarrier, in its block's shared memory.
};

enum class Arrival : uint8_t {
  kReleasing,
  kRelaxed,   // Tells that the threads' reads are over, and releases only what they have fenced.
  kProgress,  // Tells only that their reads are over.
};

// Names one side of a bulk copy, or the wgmma that a warpgroup commits together.
using Operation = uint64_t;

// kRemoteStore is st.async or red.async.
enum class Engine : uint8_t { kThread, kCopy, kRemoteStore, kWgmma };

// Bytes of a region.
struct Run {
  uint64_t offset = 0;
  uint64_t size = 0;
};

// An mbarrier whose phase never ends.
struct StuckBarrier {
  const SharedVariable* variable = nullptr;
  uint32_t offset = 0;  // In the variable.
  uint32_t arrivals = 0;
  uint32_t expected_arrivals = 0;
  uint64_t bytes = 0;
  uint64_t expected_bytes = 0;
  Site announced_at = kNoSite;
};

// A rule of Hopper's instructions that a kernel has broken.
struct Misuse {
  enum class Kind : uint8_t {
    kMapInWrongSpace,
    kNoMap,
    kWrongDimensions,  // `given` coordinates for a map of `wanted` dimensions.
    kMisalignedBox,    // It starts `given` bytes into a row.
    kNegativeCorner,   // Of a store.
    kOddSize,          // `given` bytes.
    kNoSuchBlock,      // `given` is a multicast mask, for a cluster of `wanted` blocks.
    kRemoteBarrier,    // An mbarrier of the block of rank `given` is initialised or tested.
    // These do not end the launch. `started_at` is the line of the wgmma.
    kReadInFlight,
    kOverwrittenInFlight,
    kCopyOutlivesBlock,
    kBarrierApart,  // A copy's mbarrier is in rank `given`, and its destination in `wanted`.
  };
  Kind kind = Kind::kNoMap;
  int64_t given = 0;
  uint32_t wanted = 0;
  Site started_at = kNoSite;
};

}  // namespace warpschool::machine
