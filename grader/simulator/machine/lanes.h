#pragma once

#include <bit>

#include "simulator/machine/isa/lanes.h"
#include "simulator/target/target.h"

namespace warpschool::machine {

using isa::kAllLanes;
using isa::kWarpSize;
using isa::LaneMask;
using isa::Lanes32;
using isa::Lanes64;
using isa::Storage;
inline constexpr unsigned kMaxWarps = target::kMaxThreadsPerBlock / kWarpSize;  // In a block.

constexpr LaneMask lane_bit(unsigned lane) { return LaneMask{1} << lane; }
constexpr bool has_lane(LaneMask lanes, unsigned lane) { return ((lanes >> lane) & 1) != 0; }
constexpr unsigned first_lane(LaneMask lanes) { return std::countr_zero(lanes); }
constexpr unsigned last_lane(LaneMask lanes) { return std::bit_width(lanes) - 1; }
constexpr LaneMask lanes_below(unsigned count) {
  return count >= kWarpSize ? kAllLanes : lane_bit(count) - 1;
}
constexpr unsigned lane_count(LaneMask lanes) {
  return lanes == kAllLanes ? kWarpSize : std::popcount(lanes);
}

// The set bits of a mask, lowest first: `for (unsigned lane : EachBit(lanes))`.
class EachBit {
 public:
  constexpr explicit EachBit(uint32_t bits) : bits_(bits) {}

  constexpr EachBit begin() const { return *this; }
  static constexpr EachBit end() { return EachBit(0); }
  constexpr unsigned operator*() const { return std::countr_zero(bits_); }
  constexpr void operator++() { bits_ &= bits_ - 1; }
  constexpr bool operator==(const EachBit&) const = default;

 private:
  uint32_t bits_;
};

// Those of `lanes` for which `test(lane)` holds.
template <typename Test>
LaneMask lanes_where(LaneMask lanes, Test test) {
  LaneMask found = 0;
  for (const unsigned lane : EachBit(lanes)) found |= test(lane) ? lane_bit(lane) : 0;
  return found;
}

}  // namespace warpschool::machine
