#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace warpschool::results {

// A request is one warp executing one memory instruction; bytes are those that its lanes asked for.
enum class Counter : uint8_t {
  kWarpInstructions,
  kThreadInstructions,
  kBranches,
  kDivergentBranches,
  kBarriers,  // Per warp.
  kShuffles,  // Per warp.
  kFlops,     // Per thread; a fused multiply-add is two, and an mma is 2 * m * n * k per warp.
  kGlobalLoadRequests,
  kGlobalLoadSectors,
  kGlobalLoadBytes,
  kGlobalStoreRequests,
  kGlobalStoreSectors,
  kGlobalStoreBytes,
  kGlobalLoads1,  // Requests by the bytes that each lane moves.
  kGlobalLoads2,
  kGlobalLoads4,
  kGlobalLoads8,
  kGlobalLoads16,
  kGlobalStores1,
  kGlobalStores2,
  kGlobalStores4,
  kGlobalStores8,
  kGlobalStores16,
  kSharedLoadRequests,
  kSharedLoadBytes,
  kSharedLoadConflicts,  // Passes beyond the fewest that the request's width allows.
  kSharedStoreRequests,
  kSharedStoreBytes,
  kSharedStoreConflicts,
  kLocalLoadRequests,
  kLocalStoreRequests,
  kGlobalAtomics,  // Per thread.
  kSharedAtomics,  // Per thread.
  kMmaInstructions,
  kAsyncCopyRequests,  // cp.async, which also counts as a global load.
  kAsyncCopyBytes,
  kOverlappedFlops,      // Flops of a warp while it has a cp.async that it has not waited for.
  kOverlappedFlopBytes,  // Each of those flops, times the bytes that its warp has on their way.
  kBulkCopies,           // cp.async.bulk and cp.reduce.async.bulk, with or without a tensor map.
  kTensorCopies,
  kBulkLoadBytes,  // Of global memory. Each copy also counts as one global request.
  kBulkStoreBytes,
  kWgmmaInstructions,  // Per warp; also counted as mma.
  kClusterBarriers,    // Waits, per warp.
  kRemoteSharedBytes,  // Moved to or from the shared memory of another block.
};
inline constexpr size_t kCounterCount = static_cast<size_t>(Counter::kRemoteSharedBytes) + 1;

struct Counters {
  std::array<uint64_t, kCounterCount> values{};

  uint64_t& operator[](Counter counter) { return values[static_cast<size_t>(counter)]; }
  uint64_t operator[](Counter counter) const { return values[static_cast<size_t>(counter)]; }
  Counters& operator+=(const Counters& other);
  bool operator==(const Counters&) const = default;
};

// The names that JSON and budgets use: "global_load_sectors", "global_loads_16".
std::string_view name_of(Counter counter);
std::optional<Counter> counter_named(std::string_view name);

}  // namespace warpschool::results
