#include "simulator/machine/instructions/quick_access.h"

#include <algorithm>

#include "simulator/machine/instructions/action.h"
#include "simulator/machine/instructions/shaped_moves.h"

namespace warpschool::machine {
namespace {

// The live allocation that holds the address, if any. Mostly it is the instruction's last one.
const Allocation* allocation_at(Grid& grid, size_t pc, Address address) {
  const Allocation*& last = grid.last_allocations[pc];
  if (!last || address - last->base >= last->size) {
    const Allocation* holder = grid.device.memory.find(address);
    if (!holder) return nullptr;
    last = holder;
  }
  return last->freed ? nullptr : last;
}

template <typename Element, size_t kCount, AccessKind kKind>
class QuickAccess {
 public:
  QuickAccess(const ShapedOperand& address, std::unique_ptr<const Behaviour> general,
              const AccessStyle& style, std::span<const Slot> slots)
      : address_(address), style_(style), general_(std::move(general)) {
    std::ranges::copy(slots, slots_.begin());
  }

  void operator()(Warp& warp, LaneMask lanes) const {
    if (!try_quickly(warp, lanes)) general_->execute(warp, lanes);
  }

 private:
  using Moves = ShapedMoves<Element, kCount>;
  static constexpr bool kLoads = kKind == AccessKind::kLoad;

  bool try_quickly(Warp& warp, LaneMask lanes) const {
    const auto is_undefined = [&](Slot value) {
      return warp.registers.taint(value, lanes).lanes != 0;
    };
    if (!kLoads && std::ranges::any_of(slots_, is_undefined)) return false;
    const Shape* const shape = address_.shape_in(warp, lanes);
    if (shape == nullptr) return false;
    const Address lowest = address_.lowest_in(warp.registers, *shape);

    Region global;
    const Region* region = &global;
    bool is_input = false;
    if (space_of(lowest) == Space::kShared) {
      region = own_shared_region(warp.block, lowest);
    } else if (const Allocation* last = allocation_at(warp.grid, address_.pc(), lowest)) {
      // Those who follow values read the states too.
      is_input =
          kLoads && !warp.grid.is_followed &&
          lowest - last->base + shape->highest_offset + Moves::kWidth <= last->states.host_prefix();
      global = region_of(*last, is_input ? last->states.data_as_it_is() : last->states.data());
    }
    return region && holds(*region, *shape, lowest, Moves::kWidth) &&
           (kLoads || region->space != Space::kConstant) &&
           try_in(warp, *region, *shape, lowest, is_input);
  }

  // The states of an input need no look.
  bool try_in(Warp& warp, const Region& region, const Shape& shape, Address lowest,
              bool is_input) const {
    std::byte* const bytes = region.bytes + (lowest - region.base);
    ByteState* const states = region.states + (lowest - region.base);
    if (region.allocation) prefetch(bytes, shape);
    if (region.allocation && !is_input) prefetch(states, shape);
    alignas(Shape) Lanes64 addresses;
    spell_out(shape, lowest, addresses);
    typename Moves::Packed packed;
    Grid& grid = warp.grid;
    const MemoryAccess access{
        .place = warp.place,
        .style = style_,
        .region = region,
        .addresses = addresses,
        .lanes = shape.lanes,
        .contiguous = shape.step == Moves::kWidth,
        .stored = kLoads ? nullptr : Moves::pack(warp.registers, slots_, packed),
        .request = grid.requests + 1,
        .shape = &shape,
        .lowest = lowest};
    grid.claim(access, warp.block);
    if (kLoads && !is_input && !Moves::are_defined(states, shape, std::array<Repeat, 1>{}))
      return false;
    ++grid.requests;
    if (!access.contiguous) warp.block.steps += steps_to_gather(region.space);
    grid.notify_access(access);
    if constexpr (kLoads) {
      Moves::gather(bytes, shape, slots_, warp.registers);
    } else {
      Moves::scatter(access.stored, shape, bytes, states);
      warp.changed_memory = true;
    }
    return true;
  }

  ShapedOperand address_;
  AccessStyle style_;
  typename Moves::Slots slots_;
  std::unique_ptr<const Behaviour> general_;
};

}  // namespace

bool has_quick_way(const AccessStyle& style, const AddressOperand& address,
                   std::span<const Slot> slots) {
  const bool extends_sign =
      ptx::is_signed(style.type) && ptx::size_of(style.type) < sizeof(uint32_t);
  const bool in_shared = address.space == Space::kShared;
  return style.strength < Strength::kVolatile && style.traffic == Traffic::kOrdinary &&
         !extends_sign && address.space != Space::kLocal && address.space != Space::kParam &&
         (in_shared || address.base.storage == Storage::kLanes64) &&
         std::ranges::all_of(
             slots, [&](Slot slot) { return slot.storage == isa::storage_of(style.type); });
}

std::unique_ptr<const Behaviour> with_quick_access(const Decoder& decoder,
                                                   std::unique_ptr<const Behaviour> general,
                                                   const AccessStyle& style,
                                                   const AddressOperand& address,
                                                   std::span<const Slot> slots) {
  if (!has_quick_way(style, address, slots)) return general;
  const ShapedOperand operand(decoder.program().instructions.size(), address);
  const auto moves = [&](uint32_t size, size_t count) {
    return ptx::size_of(style.type) == size && slots.size() == count;
  };
  const auto make = [&]<typename Element, size_t kCount>(std::array<Element, kCount>) {
    using Load = QuickAccess<Element, kCount, AccessKind::kLoad>;
    using Store = QuickAccess<Element, kCount, AccessKind::kStore>;
    return style.kind == AccessKind::kLoad
               ? vectorized_behaviour_from(Load(operand, std::move(general), style, slots))
               : vectorized_behaviour_from(Store(operand, std::move(general), style, slots));
  };
  if (moves(1, 1)) return make(std::array<uint8_t, 1>{});
  if (moves(2, 1)) return make(std::array<uint16_t, 1>{});
  if (moves(4, 1)) return make(std::array<uint32_t, 1>{});
  if (moves(4, 2)) return make(std::array<uint32_t, 2>{});
  if (moves(4, 4)) return make(std::array<uint32_t, 4>{});
  if (moves(8, 1)) return make(std::array<uint64_t, 1>{});
  return general;
}

}  // namespace warpschool::machine
