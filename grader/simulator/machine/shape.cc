#include "simulator/machine/shape.h"

#include <algorithm>
#include <utility>

#include "simulator/machine/isa/dispatch.h"

namespace warpschool::machine {
namespace {

constexpr uint32_t kMostNoveltiesOfAnInstruction = 80;
constexpr size_t kMostShapes = 2048;
constexpr size_t kFewestEntries = 64;
constexpr int64_t kFarthest = int64_t{1} << 30;  // From the first lane, either way.

// Fills in the lanes and their offsets. False if they lie too far apart.
bool measure(const Lanes64& addresses, LaneMask lanes, Shape& shape) {
  shape.lanes = lanes;
  const uint64_t origin = addresses[first_lane(lanes)] - kFarthest;
  uint64_t bits = 0;
  uint32_t lowest = UINT32_MAX;
  for (const unsigned lane : EachBit(lanes)) {
    bits |= addresses[lane] - origin;
    shape.offsets[lane] = addresses[lane] - origin;
    shape.chosen[lane] = -1;
    lowest = std::min(lowest, shape.offsets[lane]);
  }
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    shape.offsets[lane] = (shape.offsets[lane] - lowest) & shape.chosen[lane];
  }
  return bits < 2 * kFarthest;
}

uint32_t step_within(const Shape& shape, unsigned group) {
  const Lanes32& offsets = shape.offsets;
  if (shape.lanes != kAllLanes || offsets[1] < offsets[0]) return Shape::kUneven;
  const uint32_t step = offsets[1] - offsets[0];
  for (unsigned lane = 1; lane < kWarpSize; ++lane) {
    if (lane % group != 0 && offsets[lane] - offsets[lane - 1] != step) return Shape::kUneven;
  }
  return step;
}

void describe(Shape& shape) {
  for (const unsigned lane : EachBit(shape.lanes)) {
    if (shape.offsets[lane] == 0) shape.lowest_lane = lane;
    shape.highest_offset = std::max(shape.highest_offset, shape.offsets[lane]);
    shape.offset_bits |= shape.offsets[lane];
  }
  shape.step = step_within(shape, kWarpSize);
  shape.group_step = step_within(shape, Shape::kGroup);
  for (const unsigned lanes : {kWarpSize / 2, kWarpSize}) {
    if (step_within(shape, lanes) != Shape::kUneven) shape.group_lanes = lanes;
  }
  Lanes32 sorted = shape.offsets;
  std::ranges::sort(sorted);
  shape.is_one_to_one =
      shape.lanes == kAllLanes && std::ranges::adjacent_find(sorted) == sorted.end();
}

uint32_t hash_of(const Shape& shape) {
  constexpr uint32_t kOdd = 0x9E3779B1;
  uint32_t hash = shape.lanes;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) hash += shape.offsets[lane] * (lane * lane + 1);
  return (hash ^ hash >> 16) * kOdd >> 16;
}

void test_shape(const Shape* shape, const Lanes64* addresses, LaneMask lanes, bool* is_same) {
  *is_same = shape->is_shape_of(*addresses, lanes);
}

// The last lane alone mostly tells another shape.
bool repeats(const Shape* shape, const Lanes64& addresses, LaneMask lanes) {
  static const auto test_all_lanes = isa::fastest<&test_shape>();
  if (!shape || shape->lanes != lanes) return false;
  const unsigned last = last_lane(lanes);
  bool is_same = addresses[last] - addresses[shape->lowest_lane] == shape->offsets[last];
  if (is_same) test_all_lanes(shape, &addresses, lanes, &is_same);
  return is_same;
}

}  // namespace

const Shape*& Shapes::entry_for(const Shape& shape) {
  for (size_t at = hash_of(shape);; ++at) {
    const Shape*& entry = by_hash_[at & (by_hash_.size() - 1)];
    if (!entry || (entry->lanes == shape.lanes && entry->offsets == shape.offsets)) return entry;
  }
}

const Shape* Shapes::find(size_t pc, const Lanes64& addresses, LaneMask lanes) {
  History& history = histories_[pc];
  if (repeats(history.latest, addresses, lanes)) return history.latest;
  if (repeats(history.previous, addresses, lanes)) {
    std::swap(history.latest, history.previous);
    return history.latest;
  }
  if (history.novelties == kMostNoveltiesOfAnInstruction) return nullptr;
  history.previous = history.latest;
  if (2 * shapes_.size() >= by_hash_.size()) {
    by_hash_.assign(std::max(kFewestEntries, 2 * by_hash_.size()), nullptr);
    for (const auto& known : shapes_) entry_for(*known) = known.get();
  }

  Shape shape;
  const bool is_compact = measure(addresses, lanes, shape);
  const Shape*& entry = entry_for(shape);
  if (is_compact && entry) return history.latest = entry;
  ++history.novelties;
  if (!is_compact || shapes_.size() == kMostShapes) return nullptr;
  describe(shape);
  shape.id = shapes_.size();
  return history.latest = entry = shapes_.emplace_back(std::make_unique<Shape>(shape)).get();
}

}  // namespace warpschool::machine
