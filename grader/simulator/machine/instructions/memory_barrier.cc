#include <algorithm>
#include <bit>
#include <cstring>

#include "simulator/machine/grid.h"
#include "simulator/machine/instructions/action.h"
#include "simulator/machine/instructions/async_copy.h"
#include "simulator/machine/instructions/families.h"
#include "simulator/machine/transfer.h"

// mbarrier: a barrier in eight bytes of shared memory. To observers, an arrival is a fence and an
// atomic, and a test is an atomic load.
namespace warpschool::machine {
namespace {

// An arrival's token is the state that it found.
struct State {
  uint64_t pending : 21;
  uint64_t expected : 21;
  uint64_t phase : 22;
};

void arrive(State& state, uint64_t count) {
  state.pending -= count;
  if (state.pending != 0) return;
  state.pending = state.expected;
  ++state.phase;
}

struct Operands {
  AddressOperand address;
  AccessKind kind = AccessKind::kAtomic;
  std::optional<Slot> result;
  std::optional<Slot> value;  // One if absent.
  bool awaits_copies = false;
};

// `update(state, value)` changes a lane's barrier and returns the lane's result.
template <typename Update>
Decoded operation(const Operands& operands, Update update) {
  const Strength strength =
      operands.kind == AccessKind::kStore ? Strength::kPlain : Strength::kAtomic;
  const AccessStyle style{operands.kind, strength, Traffic::kImplied, ptx::Type::b64,
                          sizeof(State)};
  const auto execute = [=](Warp& warp, LaneMask lanes) {
    if (operands.awaits_copies) deliver_all_copies(warp, lanes);
    if (style.kind == AccessKind::kAtomic) {
      warp.grid.notify(&Observer::on_fence, warp.place, lanes, Scope::kBlock);
    }
    if (style.kind == AccessKind::kLoad) warp.note_poll(Space::kShared);
    Lanes64 results{};
    const Request request = request_for(warp, operands.address, lanes);
    Parts parts(warp, style, request);
    while (const MemoryAccess* part = parts.next()) {
      const Taint taint = style.kind == AccessKind::kStore
                              ? Taint{}
                              : taint_of_element(warp, *part, 0, style.width);
      if (taint.lanes != 0) warp.use(taint, Use::kAtomic);
      for (const unsigned lane : EachBit(part->lanes)) {
        const uint64_t offset = part->region.offset_of(part->addresses[lane], lane);
        State state{};
        std::memcpy(&state, part->region.bytes + offset, sizeof state);
        results[lane] =
            update(state, operands.value ? warp.registers.get(*operands.value, lane) : 1);
        if (style.kind == AccessKind::kLoad) continue;
        std::memcpy(part->region.bytes + offset, &state, sizeof state);
        std::fill_n(part->region.states + offset, sizeof state, ByteState::kKernel);
      }
    }
    if (operands.result) warp.registers.set(*operands.result, lanes, results);
  };
  return {behaviour_from(execute), 48};
}

AddressOperand address_at(Decoder& decoder, size_t index) {
  return decoder.address(decoder.operand(index), decoder.take_space());
}

// d, [address] {, value}
Operands operands_with_result(Decoder& decoder, AccessKind kind) {
  Operands operands{address_at(decoder, 1), kind, decoder.destination(decoder.operand(0))};
  if (decoder.operand_count() > 2)
    operands.value = decoder.source(decoder.operand(2), ptx::Type::b64);
  return operands;
}

Decoded decode_init(Decoder& decoder) {
  const Operands operands{address_at(decoder, 0), AccessKind::kStore, std::nullopt,
                          decoder.source(decoder.operand(1), ptx::Type::u32)};
  return operation(operands, [](State& state, uint64_t count) {
    state.pending = state.expected = count;
    state.phase = 0;
    return 0;
  });
}

Decoded decode_arrival(Decoder& decoder, bool drops) {
  decoder.take("noComplete");
  return operation(operands_with_result(decoder, AccessKind::kAtomic),
                   [=](State& state, uint64_t count) {
                     const auto token = std::bit_cast<uint64_t>(state);
                     if (drops) state.expected -= count;
                     arrive(state, count);
                     return token;
                   });
}

// The copies are delivered at once: other threads are still ordered after them only by the barrier.
Decoded decode_arrival_of_copies(Decoder& decoder) {
  const bool counts = decoder.take("noinc");
  return operation({.address = address_at(decoder, 0), .awaits_copies = true},
                   [=](State& state, uint64_t count) {
                     if (counts) arrive(state, count);
                     return 0;
                   });
}

Decoded decode_test(Decoder& decoder) {
  const bool by_parity = decoder.take("parity");
  return operation(operands_with_result(decoder, AccessKind::kLoad),
                   [=](const State& state, uint64_t token) {
                     return by_parity ? state.phase % 2 != token % 2
                                      : state.phase != std::bit_cast<State>(token).phase;
                   });
}

Decoded decode_pending_count(Decoder& decoder) {
  const Slot result = decoder.destination(decoder.operand(0));
  const Slot token = decoder.source(decoder.operand(1), ptx::Type::b64);
  return {behaviour_from([=](Warp& warp, LaneMask lanes) {
    Lanes64 values = warp.registers.get(token);
    for (uint64_t& value : values) value = std::bit_cast<State>(value).pending;
    warp.registers.set(result, lanes, values);
  })};
}

}  // namespace

Decoded decode_memory_barrier(Decoder& decoder) {
  decoder.take_one_of({"release", "acquire", "relaxed"});
  decoder.take("cta");
  if (decoder.instruction().opcode == "cp" && decoder.take("arrive"))
    return decode_arrival_of_copies(decoder);
  if (decoder.take("init")) return decode_init(decoder);
  if (decoder.take("inval")) return decode_hint(decoder);
  if (const auto way = decoder.take_one_of({"arrive", "arrive_drop"})) {
    return decode_arrival(decoder, way == 1U);
  }
  if (decoder.take_one_of({"test_wait", "try_wait"})) return decode_test(decoder);
  if (decoder.take("pending_count")) return decode_pending_count(decoder);
  throw Undecodable{};
}

}  // namespace warpschool::machine
