#include "simulator/machine/grid.h"
#include "simulator/machine/instructions/action.h"
#include "simulator/machine/instructions/families.h"

namespace warpschool::machine {
namespace {

Space space_named_by(Decoder& decoder) {
  const auto space = decoder.take_space();
  if (!space) throw Undecodable{};
  return *space;
}

Space true_space_of(const DeviceMemory& memory, Address address) {
  const Space space = space_of(address);
  const Allocation* allocation = space == Space::kGlobal ? memory.find(address) : nullptr;
  const bool constant = allocation && allocation->kind == AllocationKind::kConstantVariable;
  return constant ? Space::kConstant : space;
}

}  // namespace

Decoded decode_address_conversion(Decoder& decoder) {
  const Slot result = decoder.destination(decoder.operand(0));
  const Slot address = decoder.source(decoder.operand(1), decoder.type());
  const Address window = window_of(space_named_by(decoder));
  const bool to_generic = !decoder.take("to");
  const Address kept = to_generic && window != 0 ? kWindowSize - 1 : ~Address{0};
  const Address added = to_generic ? window : 0 - window;
  const bool is_wide = result.storage == Storage::kLanes64 && address.storage == Storage::kLanes64;
  const auto convert = [=](Warp& warp, LaneMask lanes) {
    Registers& registers = warp.registers;
    const Taint taint = registers.taint(address);
    const auto converted = [=](Address value) { return (value & kept) + added; };
    if (is_wide && lanes == kAllLanes) {
      std::ranges::transform(registers.wide(address), registers.wide(result).begin(), converted);
    } else {
      Lanes64 values = registers.get(address);
      std::ranges::transform(values, values.begin(), converted);
      registers.set(result, lanes, values);
    }
    registers.set_taint(result, lanes, taint);
  };
  return {.behaviour = vectorized_behaviour_from(convert), .goes_straight_on = true};
}

Decoded decode_space_test(Decoder& decoder) {
  const Slot result = decoder.destination(decoder.operand(0));
  const Slot address = decoder.source(decoder.operand(1), Storage::kLanes64);
  const bool only_own = !decoder.instruction().has("shared::cluster");
  const Space space = space_named_by(decoder);
  const auto test = [=](Warp& warp, LaneMask lanes) {
    Lanes64 values = warp.registers.get(address);
    for (const unsigned lane : EachBit(lanes)) {
      const bool elsewhere = only_own && space == Space::kShared &&
                             warp.block.cluster.blocks.size() > 1 &&
                             rank_of(values[lane], warp.block.rank) != warp.block.rank;
      values[lane] =
          true_space_of(warp.grid.device.memory, values[lane]) == space && !elsewhere ? 1 : 0;
    }
    warp.registers.set(result, lanes, values);
    warp.registers.set_taint(result, lanes, warp.registers.taint(address));
  };
  return {behaviour_from(test), 16};
}

}  // namespace warpschool::machine
