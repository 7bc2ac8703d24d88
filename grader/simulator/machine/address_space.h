#pragma once

#include "simulator/machine/device_memory.h"
#include "simulator/ptx/type.h"

// Shared, local and parameter addresses are 32-bit offsets into a window of the generic space.
// Each variable there has a plot to itself, so that an overrun lands in no other variable.
namespace warpschool::machine {

using ptx::Space;

inline constexpr Address kWindowSize = Address{1} << 32;
inline constexpr Address kSharedWindow = kDeviceRangeEnd - kWindowSize;
inline constexpr Address kLocalWindow = kSharedWindow - kWindowSize;
inline constexpr Address kParameterWindow = kLocalWindow - kWindowSize;
inline constexpr Address kFunctionWindow = kParameterWindow - kWindowSize;

// Allocations keep clear of both ends, so that a wild 32-bit index still falls in the range.
inline constexpr Address kAllocationsStart = kDeviceRangeStart + 4 * kWindowSize;
inline constexpr Address kAllocationsEnd = kFunctionWindow - 4 * kWindowSize;

inline constexpr uint32_t kPlotSize = 1 << 20;
inline constexpr uint32_t kPlotMargin = kPlotSize / 4;
inline constexpr uint32_t kMaxVariableSize = kPlotSize / 2;
inline constexpr uint32_t kMaxPlots = kWindowSize / kPlotSize - 1;

// Plot 0 starts one plot in, so that no variable is at a null address.
constexpr uint32_t plot_start(uint32_t plot) { return (plot + 1) * kPlotSize + kPlotMargin; }
constexpr uint32_t plot_of(Address address) {
  return static_cast<uint32_t>(address) / kPlotSize - 1;
}

// A shared variable lies as far into its plot as into the block's memory, which keeps its banks.
constexpr uint32_t shared_offset(Address address) { return address % kPlotSize - kPlotMargin; }

// The top bits of a shared address name another block of the cluster: its rank, plus one.
inline constexpr unsigned kRankShift = 27;
inline constexpr uint32_t kMaxRanks = (kWindowSize >> kRankShift) - 1;
inline constexpr uint32_t kMaxPlotsInClusters = (1 << kRankShift) / kPlotSize - 1;

constexpr Address without_rank(Address address) {
  return address & ~(Address{kMaxRanks} << kRankShift);
}
constexpr Address with_rank(Address address, uint32_t rank) {
  return without_rank(address) | Address{rank + 1} << kRankShift;
}
constexpr uint32_t rank_of(Address address, uint32_t own_rank) {
  const uint32_t bits = static_cast<uint32_t>(address) >> kRankShift;
  return bits == 0 ? own_rank : bits - 1;
}

// 0 for the spaces whose addresses are generic already.
constexpr Address window_of(Space space) {
  switch (space) {
    case Space::kShared:
      return kSharedWindow;
    case Space::kLocal:
      return kLocalWindow;
    case Space::kParam:
      return kParameterWindow;
    default:
      return 0;
  }
}

// Constant memory counts as global here: only its allocation tells it apart.
constexpr Space space_of(Address generic) {
  if (generic - kSharedWindow < kWindowSize) return Space::kShared;
  if (generic - kLocalWindow < kWindowSize) return Space::kLocal;
  if (generic - kParameterWindow < kWindowSize) return Space::kParam;
  return Space::kGlobal;
}

constexpr uint64_t round_up(uint64_t value, uint64_t multiple) {
  return multiple == 0 ? value : (value + multiple - 1) / multiple * multiple;
}

}  // namespace warpschool::machine
