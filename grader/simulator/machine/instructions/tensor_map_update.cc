// tensormap.replace and tensormap.cp_fenceproxy, with which a kernel makes a tensor map itself.
#include <algorithm>
#include <cstring>

#include "simulator/machine/grid.h"
#include "simulator/machine/instructions/action.h"
#include "simulator/machine/instructions/collective.h"
#include "simulator/machine/instructions/families.h"
#include "simulator/machine/instructions/ordering.h"
#include "simulator/machine/request.h"
#include "simulator/machine/tensor_map.h"

namespace warpschool::machine {
namespace {

using Setter = void (*)(TensorMap& map, size_t dimension, uint64_t value);

// PTX numbers the types in another order than the driver does.
uint8_t type_numbered(uint64_t number) {
  using enum TensorMap::Type;
  constexpr std::array<uint8_t, 3> kReordered{kF32Flushed, kF64, kBf16};
  const uint64_t place = number - kF64;
  return place < kReordered.size() ? kReordered[place] : static_cast<uint8_t>(number);
}

Setter take_field(Decoder& decoder) {
  using Map = TensorMap&;
  constexpr auto kFields = std::to_array<std::pair<std::string_view, Setter>>({
      {"global_address", [](Map map, size_t, uint64_t value) { map.address = value; }},
      {"rank", [](Map map, size_t, uint64_t value) { map.last_dimension = value; }},
      {"box_dim", [](Map map, size_t at, uint64_t value) { map.box[at] = value; }},
      {"global_dim", [](Map map, size_t at, uint64_t value) { map.last_indices[at] = value - 1; }},
      {"global_stride", [](Map map, size_t at, uint64_t value) { if (at < map.strides.size()) map.strides[at] = value; }},
      {"element_stride", [](Map map, size_t at, uint64_t value) { map.steps[at] = value; }},
      {"elemtype", [](Map map, size_t, uint64_t value) { map.type = type_numbered(value); }},
      {"interleave_layout", [](Map map, size_t, uint64_t value) { map.interleave = value; }},
      {"swizzle_mode", [](Map map, size_t, uint64_t value) { map.swizzle = value; }},
      {"fill_mode", [](Map map, size_t, uint64_t value) { map.fills_with_nan = value; }},
  });
  for (const auto& [name, setter] : kFields) {
    if (decoder.take(name)) return setter;
  }
  throw Undecodable{};
}

// Null after a fault.
std::byte* bytes_of_map(Warp& warp, unsigned lane, const AddressOperand& operand, AccessKind kind) {
  const Address address = address_for(warp, operand, lane);
  const auto region = locate_range(warp, lane, {.kind = kind, .type = ptx::Type::b8}, address,
                                   sizeof(TensorMap), TensorMap::kAlignment);
  if (!region) return nullptr;
  const uint64_t offset = region->offset_of(address, lane);
  if (kind == AccessKind::kStore)
    std::fill_n(region->states + offset, sizeof(TensorMap), ByteState::kKernel);
  return region->bytes + offset;
}

// [map], {dimension,} value
Decoded decode_replacement(Decoder& decoder) {
  decoder.take("tile");
  decoder.take("b1024");
  const Setter set = take_field(decoder);
  const AddressOperand address = decoder.address(decoder.operand(0), decoder.take_space());
  const uint64_t dimension = decoder.operand_count() > 2 ? decoder.operand(1).value : 0;
  const Slot values = decoder.source(decoder.operand(decoder.operand_count() - 1), decoder.type());
  if (dimension >= TensorMap::kMaxDimensions) throw Undecodable{};
  const auto replace = [=](Warp& warp, LaneMask lanes) {
    warp.use(values, lanes, Use::kAddress);
    for (const unsigned lane : EachBit(lanes)) {
      std::byte* bytes = bytes_of_map(warp, lane, address, AccessKind::kStore);
      if (bytes == nullptr) continue;
      TensorMap map;
      std::memcpy(&map, bytes, sizeof map);
      set(map, dimension, warp.registers.get(values, lane));
      std::memcpy(bytes, &map, sizeof map);
    }
  };
  return {behaviour_from(replace), 48};
}

}  // namespace

Decoded decode_tensor_map_update(Decoder& decoder) {
  if (decoder.take("replace")) return decode_replacement(decoder);
  for (const char* modifier :
       {"cp_fenceproxy", "tensormap::generic", "release", "sync", "aligned"}) {
    if (!decoder.take(modifier)) throw Undecodable{};
  }
  take_scope(decoder);
  const AddressOperand to = decoder.address(decoder.operand(0), decoder.take_space());
  const AddressOperand from = decoder.address(decoder.operand(1), decoder.take_space());
  const auto copy = [=](Warp& warp, LaneMask lanes) {
    const std::byte* source = bytes_of_map(warp, first_lane(lanes), from, AccessKind::kLoad);
    std::byte* destination = bytes_of_map(warp, first_lane(lanes), to, AccessKind::kStore);
    if (source && destination) std::memmove(destination, source, sizeof(TensorMap));
  };
  return {whole_warp_behaviour(copy), 48};
}

}  // namespace warpschool::machine
