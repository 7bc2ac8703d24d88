#include "simulator/machine/transfer.h"

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "simulator/machine/grid.h"
#include "simulator/machine/instructions/wgmma.h"

namespace warpschool::machine {
namespace {

constexpr uint64_t kAllDefined = 0x0101010101010101 * kDefinedBit;

// Calls `action` with the width as a constant, so that its copies become single moves.
template <typename Action>
auto with_width(uint32_t width, Action action) {
  switch (width) {
    case 1:
      return action(std::integral_constant<size_t, 1>{});
    case 2:
      return action(std::integral_constant<size_t, 2>{});
    case 4:
      return action(std::integral_constant<size_t, 4>{});
    case 8:
      return action(std::integral_constant<size_t, 8>{});
    case 16:
      return action(std::integral_constant<size_t, 16>{});
    default:
      return action(std::integral_constant<size_t, kMaxAccessWidth>{});
  }
}

// Has all the bits of kAllDefined if every byte is defined.
template <size_t kSize>
uint64_t common_states(const ByteState* states) {
  constexpr size_t kChunk = std::min(kSize, sizeof(uint64_t));
  uint64_t common = kAllDefined;
  for (size_t at = 0; at < kSize; at += kChunk) {
    uint64_t chunk = 0;
    std::memcpy(&chunk, states + at, kChunk);
    common &= chunk | ~(UINT64_MAX >> (64 - 8 * kChunk));
  }
  return common;
}

// True if all that it read was defined.
template <size_t kWidth>
bool gather(const MemoryAccess& part, std::byte* data) {
  const Region region = part.region;
  if (part.contiguous) {
    const uint64_t offset = part.addresses[0] - region.base;
    std::memcpy(data, region.bytes + offset, kWidth * kWarpSize);
    return common_states<kWidth * kWarpSize>(region.states + offset) == kAllDefined;
  }
  uint64_t common = kAllDefined;
  const Lanes64& addresses = part.addresses;
  if (part.shape && part.shape->group_step == kWidth) {
    for (unsigned lane = 0; lane < kWarpSize; lane += Shape::kGroup) {
      const uint64_t offset = addresses[lane] - region.base;
      std::memcpy(data + lane * kWidth, region.bytes + offset, kWidth * Shape::kGroup);
      common &= common_states<kWidth * Shape::kGroup>(region.states + offset);
    }
    return common == kAllDefined;
  }
  for (const unsigned lane : EachBit(part.lanes)) {
    const uint64_t offset = region.offset_of(addresses[lane], lane);
    std::memcpy(data + lane * kWidth, region.bytes + offset, kWidth);
    common &= common_states<kWidth>(region.states + offset);
  }
  return common == kAllDefined;
}

template <size_t kWidth>
void scatter(const MemoryAccess& part, const std::byte* data) {
  const Region region = part.region;
  if (part.contiguous) {
    const uint64_t offset = part.addresses[0] - region.base;
    std::memcpy(region.bytes + offset, data, kWidth * kWarpSize);
    std::fill_n(region.states + offset, kWidth * kWarpSize, ByteState::kKernel);
    return;
  }
  const Lanes64& addresses = part.addresses;
  for (const unsigned lane : EachBit(part.lanes)) {
    const uint64_t offset = region.offset_of(addresses[lane], lane);
    std::memcpy(region.bytes + offset, data + lane * kWidth, kWidth);
    std::fill_n(region.states + offset, kWidth, ByteState::kKernel);
  }
}

ByteState* states_of(const MemoryAccess& part, unsigned lane) {
  return part.region.states + part.region.offset_of(part.addresses[lane], lane);
}

MemoryAccess narrowed(const MemoryAccess& part, LaneMask lanes) {
  return {part.place, part.style, part.region, part.addresses, lanes};
}

void store_taint(Warp& warp, const MemoryAccess& part, Taint taint, uint32_t offset,
                 uint32_t size) {
  if (taint.origin.source == Origin::Source::kWgmma) {
    // Unoptimised code keeps accumulators in local memory, where they cannot be followed.
    return part.region.space == Space::kLocal ? stop_following(warp, taint)
                                              : read_in_flight(warp, taint);
  }
  // It may be a structure with padding, or the bytes that are stored may be the defined ones.
  if (taint.origin.partly_of != 0 &&
      (size < taint.origin.partly_of || part.style.traffic != Traffic::kOrdinary ||
       (part.region.space == Space::kGlobal && !taint.origin.certain))) {
    return;
  }
  ByteState state = ByteState::kKernelUndefined;
  if (part.region.space != Space::kGlobal) {
    state = warp.grid.origins.encode(taint.origin);
  } else if (taint.origin.certain) {
    warp.use(taint, Use::kGlobalStore);
    return;
  } else if (part.region.allocation->bytes != part.region.allocation->owned_bytes.data()) {
    return;  // The host writes such memory unseen.
  }
  for (const unsigned lane : EachBit(taint.lanes)) {
    std::fill_n(states_of(part, lane) + offset, size, state);
  }
}

template <typename Element, typename Lanes>
void unpack_into(Lanes& target, LaneMask lanes, const std::byte* data, uint32_t width) {
  using Target = typename Lanes::value_type;
  if (lanes == kAllLanes && width == sizeof(Target) && width == sizeof(Element)) {
    std::memcpy(target.data(), data, sizeof target);
    return;
  }
  for (const unsigned lane : EachBit(lanes)) {
    Element element;
    std::memcpy(&element, data + size_t{lane} * width, sizeof element);
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): ld.s8 extends the sign.
    target[lane] = static_cast<Target>(element);
  }
}

template <typename Lanes>
void unpack_into(Lanes& target, LaneMask lanes, const std::byte* data, uint32_t width,
                 ptx::Type type, uint32_t size) {
  const auto unpack = [&](auto as_signed, auto as_unsigned) {
    if (ptx::is_signed(type)) {
      unpack_into<decltype(as_signed)>(target, lanes, data, width);
    } else {
      unpack_into<decltype(as_unsigned)>(target, lanes, data, width);
    }
  };
  if (size == 4) return unpack(int32_t{}, uint32_t{});
  if (size == 8) return unpack(uint64_t{}, uint64_t{});
  if (size == 2) return unpack(int16_t{}, uint16_t{});
  return unpack(int8_t{}, uint8_t{});
}

template <size_t kSize, typename Lanes>
void pack_from(const Lanes& source, std::byte* data, uint32_t width) {
  if (width == kSize && kSize == sizeof(source[0])) {
    std::memcpy(data, source.data(), sizeof source);
    return;
  }
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    const uint64_t value = source[lane];
    std::memcpy(data + size_t{lane} * width, &value, std::min(kSize, sizeof value));
  }
}

void notify_undefined_load(Warp& warp, const MemoryAccess& part, LaneMask lanes, uint32_t offset) {
  Lanes64 addresses = part.addresses;
  for (Address& address : addresses) address += offset;
  warp.grid.notify(&Observer::on_undefined_load,
                   MemoryAccess{part.place, part.style, part.region, addresses, lanes});
}

// Compare-and-swap and the bitwise atomics are how a byte or a half is updated within its word.
bool reads_whole_elements(const MemoryAccess& part) {
  const ptx::Instruction& source = *part.place.instruction->source;
  if (part.style.traffic != Traffic::kOrdinary) return false;
  if (part.style.kind != AccessKind::kAtomic) return source.opcode == "ld";
  return source.has("add") || source.has("inc") || source.has("min") || source.has("max");
}

// For a part in which no element is wholly undefined.
Taint taint_of_partly_defined(Warp& warp, const MemoryAccess& part, uint32_t offset,
                              uint32_t size) {
  Taint taint{
      .origin = {part.place.site, Origin::Source::kLoad, false, static_cast<uint8_t>(size)}};
  LaneMask fresh = 0;
  for (const unsigned lane : EachBit(part.lanes)) {
    const ByteState* states = states_of(part, lane) + offset;
    if (std::all_of(states, states + size, is_defined)) continue;
    const std::optional<Origin> stored = warp.grid.origins.decode(*states);
    if (std::find(states, states + size, ByteState::kUndefined) != states + size) {
      fresh |= lane_bit(lane);
    } else if (stored && stored->partly_of == size) {
      taint = {taint.lanes | lane_bit(lane), *stored};
    }
  }
  if ((taint.lanes | fresh) == 0 || !reads_whole_elements(part)) return {};
  if (fresh == 0) return taint;
  taint.lanes |= fresh;
  taint.origin.certain |= warp.grid.any_says(&Observer::takes_for_numbers, part, size);
  notify_undefined_load(warp, part, fresh, offset);
  return taint;
}

}  // namespace

Taint taint_of_element(Warp& warp, const MemoryAccess& part, uint32_t offset, uint32_t size) {
  if (part.shape && part.shape->highest_offset == 0) {
    const ByteState* states = states_of(part, first_lane(part.lanes)) + offset;
    if (std::all_of(states, states + size, is_defined)) return {};
  }
  Taint taint;
  LaneMask fresh = 0;
  LaneMask never_written = 0;
  bool any_in_part = false;
  for (const unsigned lane : EachBit(part.lanes)) {
    const ByteState* states = states_of(part, lane) + offset;
    const auto defined = std::count_if(states, states + size, is_defined);
    if (defined == size || *states == OriginCodes::kInFlight) continue;
    std::optional<Origin> origin = warp.grid.origins.decode(*states);
    if (defined != 0 || (origin && origin->partly_of != 0)) {
      any_in_part = true;
      continue;
    }
    if (!origin && part.style.traffic == Traffic::kImplied) origin = Origin{};
    if (!origin) {
      fresh |= lane_bit(lane);
      if (*states == ByteState::kUndefined) never_written |= lane_bit(lane);
      origin = {part.place.site, Origin::Source::kLoad};
    }
    if (!taint.origin.certain) taint.origin = *origin;
    taint.lanes |= lane_bit(lane);
  }
  if (any_in_part && taint.lanes == 0) return taint_of_partly_defined(warp, part, offset, size);
  if (never_written != 0 && !taint.origin.certain &&
      !warp.grid.any_says(&Observer::takes_for_padding, part, never_written, offset, size)) {
    taint.origin = {part.place.site, Origin::Source::kLoad, true};
  }
  if (fresh != 0) notify_undefined_load(warp, part, fresh, offset);
  return taint;
}

void load_lanes(Warp& warp, const AccessStyle& style, const Request& request, LaneBytes& data,
                std::span<Taint> taints) {
  const uint32_t element_size = style.width / taints.size();
  LaneMask loaded = 0;
  Parts parts(warp, style, request);
  while (const MemoryAccess* part = parts.next()) {
    loaded |= part->lanes;
    if (part->shape && part->region.allocation) {
      prefetch(part->region.bytes + (part->lowest - part->region.base), *part->shape);
      prefetch(part->region.states + (part->lowest - part->region.base), *part->shape);
    }
    if (style.strength >= Strength::kVolatile) warp.note_poll(part->region.space);
    if (with_width(style.width, [&](auto width) { return gather<width>(*part, data.data()); })) {
      continue;
    }
    const LaneMask early = lanes_where(part->lanes, [&](unsigned lane) {
      const ByteState* states = states_of(*part, lane);
      return std::find(states, states + style.width, OriginCodes::kInFlight) !=
             states + style.width;
    });
    if (early != 0) warp.grid.notify(&Observer::on_load_before_copy, narrowed(*part, early));
    for (uint32_t index = 0; index < taints.size(); ++index) {
      const Taint taint = taint_of_element(warp, *part, index * element_size, element_size);
      if (taint.lanes != 0) taints[index] = {taints[index].lanes | taint.lanes, taint.origin};
    }
  }
  for (const unsigned lane : EachBit(~loaded & (request.lanes | warp.running))) {
    std::memset(&data[size_t{lane} * style.width], 0, style.width);
  }
}

void store_lanes(Warp& warp, const AccessStyle& style, const Request& request,
                 const LaneBytes& data, std::span<const Taint> taints) {
  const uint32_t element_size = style.width / taints.size();
  Parts parts(warp, style, request, data.data());
  while (const MemoryAccess* part = parts.next()) {
    with_width(style.width, [&](auto width) { scatter<width>(*part, data.data()); });
    warp.changed_memory |= part->region.space != Space::kLocal;
    for (uint32_t index = 0; index < taints.size(); ++index) {
      const Taint taint{taints[index].lanes & part->lanes, taints[index].origin};
      if (taint.lanes != 0) store_taint(warp, *part, taint, index * element_size, element_size);
    }
  }
}

void unpack_element(Registers& registers, Slot slot, LaneMask lanes, const LaneBytes& data,
                    uint32_t width, ptx::Type type, uint32_t index) {
  const uint32_t size = ptx::size_of(type);
  const std::byte* first = &data[size_t{index} * size];
  if (slot.storage == Storage::kLanes32) {
    unpack_into(registers.narrow(slot), lanes, first, width, type, size);
  } else if (slot.storage == Storage::kLanes64) {
    unpack_into(registers.wide(slot), lanes, first, width, type, size);
  }
}

void pack_element(const Registers& registers, Slot slot, LaneBytes& data, uint32_t width,
                  uint32_t size, uint32_t index) {
  std::byte* first = &data[size_t{index} * size];
  with_width(size, [&](auto bytes) {
    if (slot.storage == Storage::kLanes32) {
      pack_from<bytes>(registers.narrow(slot), first, width);
    } else {
      pack_from<bytes>(registers.get(slot), first, width);
    }
  });
}

}  // namespace warpschool::machine
