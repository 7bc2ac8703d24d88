#pragma once

#include <array>
#include <cstdint>

#include "results/execution.h"
#include "simulator/ptx/type.h"

// How one register of one warp is laid out.
namespace warpschool::machine::isa {

inline constexpr unsigned kWarpSize = results::kWarpSize;

/// Bit i belongs to lane i. A predicate register is one of these.
using LaneMask = std::uint32_t;
inline constexpr LaneMask kAllLanes = ~LaneMask{0};

/// A register of 8, 16 or 32 bits. Readers must ignore the bits above the type that they read.
using Lanes32 = std::array<std::uint32_t, kWarpSize>;
/// A register of 64 bits.
using Lanes64 = std::array<std::uint64_t, kWarpSize>;

enum class Storage : std::uint8_t { kMask, kLanes32, kLanes64 };

/// The layout of a register that is declared with this type.
constexpr Storage storage_of(ptx::Type type) {
  using enum ptx::Type;
  if (type == pred) return Storage::kMask;
  const bool wide = type == b64 || type == u64 || type == s64 || type == f64;
  return wide ? Storage::kLanes64 : Storage::kLanes32;
}

}  // namespace warpschool::machine::isa
