#include <cstring>

#include "simulator/machine/grid.h"
#include "simulator/machine/instructions/action.h"
#include "simulator/machine/instructions/families.h"
#include "simulator/machine/instructions/ordering.h"
#include "simulator/machine/instructions/quick_access.h"
#include "simulator/machine/instructions/screening.h"
#include "simulator/machine/transfer.h"

namespace warpschool::machine {
namespace {

constexpr size_t kMaxElements = 8;
constexpr int64_t kMostOffset = kMaxVariableSize;

AccessStyle style_of(Decoder& decoder, AccessKind kind, Strength strength, size_t elements) {
  decoder.take_one_of({"v2", "v4", "v8"});
  const ptx::Type type = decoder.type();
  const auto width = static_cast<uint32_t>(ptx::size_of(type) * elements);
  if (elements > kMaxElements || !std::has_single_bit(width) || width > kMaxAccessWidth ||
      type == ptx::Type::b128 || type == ptx::Type::pred) {
    throw Undecodable{};
  }
  const bool is_argument = decoder.instruction().space() == Space::kParam;
  return {kind, strength, is_argument ? Traffic::kImplied : Traffic::kOrdinary, type, width};
}

uint16_t steps_of(const AccessStyle& style) { return 8 + style.width; }

Decoded load_of_kernel_parameter(std::vector<Slot> results, ptx::Type type, int64_t offset) {
  const size_t size = ptx::size_of(type);
  const unsigned spare = 64 - 8 * size;
  const bool is_signed = ptx::is_signed(type);
  auto load = [=, results = std::move(results)](Warp& warp, LaneMask lanes) {
    const std::byte* bytes = &warp.grid.parameters[offset];
    for (const Slot result : results) {
      uint64_t bits = 0;
      std::memcpy(&bits, bytes, sizeof bits);
      bits <<= spare;
      warp.registers.fill(result, lanes,
                          is_signed ? static_cast<int64_t>(bits) >> spare : bits >> spare);
      bytes += size;
    }
  };
  return {.behaviour = vectorized_behaviour_from(std::move(load)), .goes_straight_on = true};
}

}  // namespace

Decoded decode_load(Decoder& decoder) {
  const std::vector<Slot> results = decoder.destinations(decoder.operand(0));
  const std::optional<Space> space = decoder.take_space();
  decoder.take("nc");
  AccessStyle style =
      style_of(decoder, AccessKind::kLoad, take_semantics(decoder).strength, results.size());
  const auto offset = decoder.kernel_parameter_offset(decoder.operand(1));
  if (offset && *offset + style.width <= decoder.kernel().parameter_bytes) {
    return load_of_kernel_parameter(results, style.type, *offset);
  }
  const AddressOperand address = decoder.address(decoder.operand(1), space);
  if (style.strength == Strength::kPlain && screens_an_atomic(decoder)) {
    style.strength = Strength::kScreening;
  }

  const auto load = [=](Warp& warp, LaneMask lanes) {
    LaneBytes data;
    std::array<Taint, kMaxElements> taints;
    load_lanes(warp, style, request_for(warp, address, lanes), data,
               std::span(taints).first(results.size()));
    for (uint32_t index = 0; index < results.size(); ++index) {
      unpack_element(warp.registers, results[index], lanes, data, style.width, style.type, index);
      warp.registers.set_taint(results[index], lanes, taints[index]);
    }
  };
  const bool may_join_others =
      has_quick_way(style, address, results) && address.space == Space::kShared &&
      style.strength == Strength::kPlain && ptx::size_of(style.type) == sizeof(uint32_t) &&
      results.size() <= 4 && address.offset > -kMostOffset && address.offset < kMostOffset;
  return {
      .behaviour = with_quick_access(decoder, behaviour_from(load), style, address, results),
      .steps = steps_of(style),
      .goes_straight_on = true,
      .shared_load = may_join_others ? std::optional<SharedLoad>({style, address}) : std::nullopt};
}

Decoded decode_store(Decoder& decoder) {
  if (decoder.take("async")) return decode_remote_store(decoder);
  const Semantics semantics = take_semantics(decoder);
  const std::vector<Slot> values = decoder.sources(decoder.operand(1), decoder.type());
  const AccessStyle style =
      style_of(decoder, AccessKind::kStore, semantics.strength, values.size());
  const AddressOperand address = decoder.address(decoder.operand(0), decoder.take_space());
  const uint32_t element_size = ptx::size_of(style.type);

  const auto store = [=](Warp& warp, LaneMask lanes) {
    if (semantics.release)
      warp.grid.notify(&Observer::on_fence, warp.place, lanes, *semantics.release);
    LaneBytes data;
    std::array<Taint, kMaxElements> taints;
    for (uint32_t index = 0; index < values.size(); ++index) {
      pack_element(warp.registers, values[index], data, style.width, element_size, index);
      taints[index] = warp.registers.taint(values[index]);
    }
    store_lanes(warp, style, request_for(warp, address, lanes), data,
                std::span(taints).first(values.size()));
  };
  return {.behaviour = with_quick_access(decoder, behaviour_from(store), style, address, values),
          .steps = steps_of(style),
          .goes_straight_on = true};
}

Decoded decode_cache_policy(Decoder& decoder) {
  decoder.take_one_of({"fractional", "range", "cvt"});
  decoder.take_one_of({"global", "L2"});
  decoder.take_cache_hints();
  const Slot policy = decoder.destination(decoder.operand(0));
  return {
      behaviour_from([=](Warp& warp, LaneMask lanes) { warp.registers.fill(policy, lanes, 0); })};
}

Decoded decode_hint(Decoder& decoder) {
  decoder.take_space();
  decoder.take_one_of({"L1", "L2", "mask", "tensormap"});
  decoder.take_cache_hints();
  return {behaviour_from([](Warp& /*warp*/, LaneMask /*lanes*/) {})};
}

}  // namespace warpschool::machine
