#include "simulator/machine/instructions/box.h"

#include <algorithm>
#include <cstring>

#include "simulator/machine/grid.h"
#include "simulator/machine/request.h"

namespace warpschool::machine {
namespace {

using Kind = Misuse::Kind;

constexpr uint32_t kBoxAlignment = 128;
constexpr uint16_t kNanFiller = 0x7ff7;

bool is_valid(const TensorMap& map) {
  if (map.last_dimension >= TensorMap::kMaxDimensions || map.type >= TensorMap::kTypeCount ||
      map.swizzle >= TensorMap::kSwizzleCount) {
    return false;
  }
  for (unsigned i = 0; i <= map.last_dimension; ++i) {
    if (map.box[i] - 1U >= TensorMap::kMaxBox || map.steps[i] - 1U >= TensorMap::kMaxStep)
      return false;
  }
  const uint32_t row_bytes = map.box[0] * ptx::size_of(map.element());
  return row_bytes % kPieceBytes == 0 &&
         (map.swizzle == TensorMap::kNoSwizzle || row_bytes <= kPieceBytes << map.swizzle);
}

TensorMap read_map(Warp& warp, unsigned lane, Address address) {
  const Space space = space_of(address);
  if (space == Space::kLocal || space == Space::kShared) warp.stop({Kind::kMapInWrongSpace}, lane);
  const auto region = locate_range(warp, lane, {.type = ptx::Type::b8}, address, sizeof(TensorMap),
                                   TensorMap::kAlignment);
  if (!region) warp.stop(Stop::Cause::kMisuse, lane_bit(lane));
  TensorMap map;
  std::memcpy(&map, region->bytes + (address - region->base), sizeof map);
  if (!is_valid(map)) warp.stop({Kind::kNoMap}, lane);
  if (map.interleave != 0)
    warp.stop(Stop::Cause::kUnsupported, lane_bit(lane), "interleaved tensor maps");
  return map;
}

uint64_t count_along(const TensorMap& map, unsigned dimension) {
  return (map.box[dimension] + map.steps[dimension] - 1) / map.steps[dimension];
}

// Nothing for a row that is outside the tensor.
std::optional<Address> start_of_row(const TensorMap& map, std::span<const int32_t> corner,
                                    uint64_t row) {
  Address start = map.address;
  for (unsigned i = 1; i < corner.size(); ++i) {
    const auto index = corner[i] + static_cast<int64_t>(row % count_along(map, i) * map.steps[i]);
    if (index < 0 || index > map.last_indices[i]) return std::nullopt;
    start += index * map.strides[i - 1];
    row /= count_along(map, i);
  }
  return start;
}

}  // namespace

Box Box::plain(Address global, uint64_t size, ptx::Type type) {
  return {.type = type, .row_bytes = size, .pitch = size, .inside = {{global, 0, size}}};
}

Box box_of_tensor(Warp& warp, unsigned lane, Address address, std::span<const int32_t> corner,
                  bool stores) {
  const TensorMap map = read_map(warp, lane, address);
  const int64_t element_size = ptx::size_of(map.element());
  const int64_t first = corner[0] * element_size;
  if (corner.size() != map.last_dimension + 1U) {
    warp.stop({Kind::kWrongDimensions, std::ssize(corner), map.last_dimension + 1U}, lane);
  }
  if (first % int64_t{kPieceBytes} != 0) warp.stop({Kind::kMisalignedBox, first}, lane);
  if (stores && std::ranges::min(corner) < 0)
    warp.stop({Kind::kNegativeCorner, std::ranges::min(corner)}, lane);

  Box box{.type = map.element(),
          .row_bytes = static_cast<uint64_t>(map.box[0] * element_size),
          .swizzle_span = kPieceBytes << map.swizzle,
          .alignment = kBoxAlignment,
          .filler = map.fills_with_nan != 0 ? kNanFiller : uint16_t{0},
          .rounds_to_tf32 = map.type >= TensorMap::kTf32,
          .flushes = map.element() != ptx::Type::f32 || map.type == TensorMap::kF32Flushed ||
                     map.type == TensorMap::kTf32Flushed};
  box.pitch = std::max<uint64_t>(box.row_bytes, box.swizzle_span);
  for (unsigned i = 1; i < corner.size(); ++i) box.rows *= count_along(map, i);

  // A store writes all of a piece that is only partly inside the tensor.
  const auto length = static_cast<int64_t>(
      round_up((map.last_indices[0] + uint64_t{1}) * element_size, stores ? kPieceBytes : 1));
  const int64_t begin = std::max<int64_t>(first, 0);
  const int64_t end = std::min(first + static_cast<int64_t>(box.row_bytes), length);
  if (begin >= end || box.bytes() > kMaxVariableSize) return box;
  for (uint64_t row = 0; row < box.rows; ++row) {
    if (const auto start = start_of_row(map, corner, row)) {
      box.inside.push_back({*start + begin, row * box.row_bytes + (begin - first),
                            static_cast<uint64_t>(end - begin)});
    }
  }
  return box;
}

}  // namespace warpschool::machine
