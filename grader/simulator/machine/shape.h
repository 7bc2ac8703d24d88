#pragma once

#include <memory>
#include <vector>

#include "simulator/machine/lanes.h"

namespace warpschool::machine {

// Where the lanes of a request point, measured from the lowest of their addresses. An instruction
// nearly always repeats its shape, so whatever follows from the shape is worked out only once.
struct Shape {
  static constexpr unsigned kGroup = 8;  // Lanes: 32 bytes of words, one vector of the host's.
  static constexpr uint32_t kUneven = ~uint32_t{0};

  // Whether these lanes' addresses, or the registers that they are offsets from, have this shape.
  template <typename Word>
  bool is_shape_of(const std::array<Word, kWarpSize>& addresses, LaneMask asking) const {
    const Word lowest = addresses[lowest_lane];
    Word differences = 0;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
      differences |= (addresses[lane] - lowest - offsets[lane]) & static_cast<Word>(chosen[lane]);
    }
    return differences == 0 && asking == lanes;
  }

  alignas(32) Lanes32 offsets{};            // 0 for the other lanes.
  std::array<int32_t, kWarpSize> chosen{};  // -1 for those in `lanes`.
  LaneMask lanes = 0;
  uint32_t lowest_lane = 0;
  uint32_t highest_offset = 0;
  uint32_t offset_bits = 0;  // All the offsets, or-ed together.
  // With all 32 lanes: how far each lies after the one before it, in the warp and within its group.
  uint32_t step = kUneven;
  uint32_t group_step = kUneven;
  uint32_t group_lanes = kGroup;  // The largest groups for which `group_step` holds: 8, 16 or 32.
  bool is_one_to_one = false;     // All 32 lanes, and no two at the same address.
  uint32_t id = 0;                // Counts from 0 in each launch.
};

// The next warp mostly has the bytes, or the rows of a tile, that follow this one's.
[[gnu::always_inline]] inline void prefetch(const void* lowest, const Shape& shape) {
  // As an integer, since what follows may lie beyond the array.
  const auto fetch = [start = reinterpret_cast<uintptr_t>(lowest)](uintptr_t offset) {
    __builtin_prefetch(reinterpret_cast<const void*>(start + offset));
  };
  constexpr uintptr_t kWarpsAhead = 4;
  const uintptr_t ahead =
      shape.step == Shape::kUneven ? 0 : uintptr_t{shape.step} * kWarpSize * kWarpsAhead;
  fetch(ahead);
  fetch(ahead + shape.highest_offset);
  if (shape.group_step == Shape::kUneven || shape.group_lanes == kWarpSize) return;
  const uintptr_t onward =
      uintptr_t{shape.offsets[shape.group_lanes]} * kWarpSize / shape.group_lanes;
  for (unsigned lane = 0; lane < kWarpSize; lane += shape.group_lanes)
    fetch(onward + shape.offsets[lane]);
}

// The shapes of one launch. They last as long as it does.
class Shapes {
 public:
  explicit Shapes(size_t instructions) : histories_(instructions) {}

  // That the instruction had last, or null.
  const Shape* latest(size_t pc) const { return histories_[pc].latest; }
  // Null if the lanes lie very far apart, or if this instruction seldom repeats its shapes.
  const Shape* find(size_t pc, const Lanes64& addresses, LaneMask lanes);

 private:
  struct History {
    const Shape* latest = nullptr;
    const Shape* previous = nullptr;  // A copy has two: that of its source, and its destination.
    uint32_t novelties = 0;
  };

  // Its place in `by_hash_`, which is null for a new one.
  const Shape*& entry_for(const Shape& shape);

  std::vector<History> histories_;
  std::vector<std::unique_ptr<Shape>> shapes_;
  std::vector<const Shape*> by_hash_;
};

}  // namespace warpschool::machine
