#include "simulator/machine/instructions/memory_barrier.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "simulator/machine/grid.h"
#include "simulator/machine/instructions/action.h"
#include "simulator/machine/instructions/async_copy.h"
#include "simulator/machine/instructions/families.h"
#include "simulator/machine/instructions/shaped_moves.h"
#include "simulator/machine/transfer.h"

// mbarrier: a barrier in eight bytes of shared memory, whose phase ends when all its arrivals and
// all the bytes that were announced have come. A copy's bytes come as late as they can: only when
// the phase lacks nothing else, and a thread needs it to end.
namespace warpschool::machine {
namespace {

// An arrival's token is the state that it found.
struct State {
  uint64_t pending : 21;
  uint64_t expected : 21;
  uint64_t phase : 22;
};

constexpr uint64_t kMostCount = (1 << 21) - 1;

State state_at(const Region& region, Address address) {
  State state{};
  std::memcpy(&state, region.bytes + (address - region.base), sizeof state);
  return state;
}

// One barrier, while lanes of a warp work on it.
class Barrier {
 public:
  Barrier(Warp& warp, const Region& region, Address address)
      : state(state_at(region, address)),
        gate{region.rank, shared_offset(address)},
        warp_(warp),
        all_(warp.block.cluster.blocks[region.rank]->transactions) {}

  void init(uint64_t count) {
    state = {};
    state.pending = state.expected = count;
    all_.erase(gate.offset);
  }

  void arrive(uint64_t count) {
    receive_copies();
    state.pending -= count;
    end_phase_if_complete();
  }

  void announce(uint64_t bytes) {
    receive_copies();
    transactions().expected += bytes;
    transactions().announced_at = warp_.place.site;
    end_phase_if_complete();
  }

  void receive(uint64_t bytes) {
    transactions().arrived += bytes;
    end_phase_if_complete();
  }

  // A copy that brings more than is missing ends the phase while it is still under way.
  void receive_copies() {
    while (state.pending == 0 && all_.contains(gate.offset) && !transactions().under_way.empty()) {
      Transactions& counts = transactions();
      Transactions::Copy& copy = counts.under_way.front();
      const uint64_t bytes = std::min(copy.bytes, counts.expected - counts.arrived);
      copy.bytes -= bytes;
      if (copy.bytes == 0) {
        warp_.grid.notify(&Observer::on_signalled, warp_.place, copy.operation, gate);
        counts.under_way.pop_front();
      } else if (bytes == 0) {
        return;  // It was never initialised.
      }
      receive(bytes);
    }
  }

  Transactions& transactions() { return all_[gate.offset]; }

  State state;
  const Gate gate;

 private:
  void end_phase_if_complete() {
    if (state.pending != 0) return;
    if (const auto found = all_.find(gate.offset); found != all_.end()) {
      if (found->second.arrived != found->second.expected) return;
      found->second.arrived = found->second.expected = 0;
    }
    state.pending = state.expected;
    ++state.phase;
    warp_.grid.notify(&Observer::on_phase_end, warp_.place, gate);
  }

  Warp& warp_;
  std::map<uint32_t, Transactions>& all_;
};

struct BarrierOperands {
  AddressOperand address;
  ShapedOperand shaped;
  AccessKind kind = AccessKind::kAtomic;
  std::optional<Slot> result;
  std::optional<Slot> value;  // One if absent.
  std::optional<Arrival> arrival;
  bool awaits_copies = false;
  bool is_relaxed_test = false;
};

void conclude_test(Warp& warp, const MemoryAccess& part, LaneMask lanes, Gate gate,
                   const Lanes64& results, bool relaxed) {
  LaneMask passed = 0;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) passed |= LaneMask(results[lane]) << lane;
  passed &= lanes;
  const auto event = relaxed ? &Observer::on_relaxed_passage : &Observer::on_passage;
  if (passed != 0) warp.grid.notify(event, warp.place, passed, gate);
  if (passed == lanes) return warp.async().failed_wait.reset();
  warp.note_poll(Space::kShared);
  constexpr uint64_t kStepsToWaitAgain = 500;  // A warp's whole turn is slow to simulate.
  if (warp.async().failed_wait) warp.block.steps += kStepsToWaitAgain;
  warp.async().failed_wait = {warp.place, lanes & ~passed, part.region,
                              part.addresses[first_lane(lanes)], warp.grid.now(warp.block)};
}

// Each lane's operand, and its result.
struct BarrierExchange {
  Lanes64 values;
  Lanes64 results{};

  // Whether the whole warp has the same operand, as far as these bits go.
  bool is_uniform(LaneMask lanes, uint64_t bits = UINT64_MAX) const {
    uint64_t differences = 0;
    for (const uint64_t value : values) differences |= value ^ values[0];
    return lanes == kAllLanes && (differences & bits) == 0;
  }
  template <typename Change>
  void in_turn(LaneMask lanes, Change change) {
    for (const unsigned lane : EachBit(lanes)) results[lane] = change(values[lane]);
  }
};

// `update(barrier, lanes, exchange)` changes a barrier for the lanes that name it.
template <typename Update>
void update_part(Warp& warp, const MemoryAccess& part, const BarrierOperands& operands,
                 Update update, BarrierExchange& exchange) {
  for (LaneMask rest = part.lanes; rest != 0;) {
    const Address address = part.addresses[first_lane(rest)];
    const LaneMask lanes =
        part.shape && part.shape->highest_offset == 0
            ? rest
            : lanes_where(rest, [&](unsigned lane) { return part.addresses[lane] == address; });
    rest &= ~lanes;
    Barrier barrier(warp, part.region, address);
    if (operands.arrival) {
      barrier.receive_copies();
      warp.grid.notify(&Observer::on_arrival, warp.place, lanes, barrier.gate, *operands.arrival);
    }
    update(barrier, lanes, exchange);
    const uint64_t offset = address - part.region.base;
    std::memcpy(part.region.bytes + offset, &barrier.state, sizeof(State));
    std::fill_n(part.region.states + offset, sizeof(State), ByteState::kKernel);
    if (operands.kind == AccessKind::kLoad) {
      conclude_test(warp, part, lanes, barrier.gate, exchange.results, operands.is_relaxed_test);
    }
  }
}

// Calls `action` for each part of the request. Mostly all lanes name one barrier of their own
// block, which has been set up, and then there is little to find out.
template <typename Action>
void for_each_part(Warp& warp, const BarrierOperands& operands, const AccessStyle& style,
                   LaneMask lanes, Action action) {
  const Shape* const shape = operands.shaped.shape_in(warp, lanes);
  const Address lowest = shape ? operands.shaped.lowest_in(warp.registers, *shape) : 0;
  const Region* const region =
      space_of(lowest) == Space::kShared ? own_shared_region(warp.block, lowest) : nullptr;
  if (region && shape->highest_offset == 0 && holds(*region, *shape, lowest, style.width) &&
      ShapedMoves<uint64_t, 1>::are_defined(region->states + (lowest - region->base), *shape,
                                            std::array<Repeat, 1>{})) {
    Lanes64 addresses;
    addresses.fill(lowest);
    const MemoryAccess access{.place = warp.place,
                              .style = style,
                              .region = *region,
                              .addresses = addresses,
                              .lanes = lanes,
                              .request = ++warp.grid.requests,
                              .shape = shape,
                              .lowest = lowest};
    warp.block.steps += steps_to_gather(Space::kShared);
    warp.grid.notify_access(access);
    return action(access);
  }
  const Request request = request_for(warp, operands.address, lanes);
  Parts parts(warp, style, request);
  while (const MemoryAccess* part = parts.next()) {
    if (part->region.space != Space::kShared) warp.stop(Stop::Cause::kTrap, part->lanes);
    if (part->region.rank != warp.block.rank && style.kind != AccessKind::kAtomic)
      warp.stop({Misuse::Kind::kRemoteBarrier, part->region.rank}, first_lane(part->lanes));
    const bool initialises = style.kind == AccessKind::kStore;
    const Taint taint = initialises ? Taint{} : taint_of_element(warp, *part, 0, style.width);
    if (taint.lanes != 0) warp.use(taint, Use::kAtomic);
    action(*part);
  }
}

Lanes64 values_of(const Registers& registers, std::optional<Slot> slot) {
  if (slot) return registers.get(*slot);
  Lanes64 ones;
  ones.fill(1);
  return ones;
}

template <typename Update>
Decoded operation(const BarrierOperands& operands, Update update) {
  const bool initialises = operands.kind == AccessKind::kStore;
  const AccessStyle style{operands.kind, initialises ? Strength::kPlain : Strength::kAtomic,
                          Traffic::kImplied, ptx::Type::b64, sizeof(State)};
  const auto execute = [=](Warp& warp, LaneMask lanes) {
    if (operands.awaits_copies) deliver_all_copies(warp, lanes);
    if (operands.value) warp.use(*operands.value, lanes, Use::kAtomic);
    BarrierExchange exchange{values_of(warp.registers, operands.value)};
    for_each_part(warp, operands, style, lanes, [&](const MemoryAccess& part) {
      update_part(warp, part, operands, update, exchange);
    });
    if (operands.result) warp.registers.set(*operands.result, lanes, exchange.results);
  };
  return {vectorized_behaviour_from(execute), 48};
}

// {d,} [address] {, value}
BarrierOperands operands_of(Decoder& decoder, AccessKind kind) {
  const size_t first = decoder.operand(0).kind == ptx::Operand::Kind::kAddress ? 0 : 1;
  const AddressOperand address = decoder.address(decoder.operand(first), decoder.take_space());
  BarrierOperands operands{address, {decoder.program().instructions.size(), address}, kind};
  if (first == 1) operands.result = decoder.destination(decoder.operand(0));
  if (decoder.operand_count() > first + 1) {
    operands.value = decoder.source(decoder.operand(first + 1), ptx::Type::b64);
  }
  return operands;
}

Decoded decode_count(Decoder& decoder, AccessKind kind, void (Barrier::*change)(uint64_t)) {
  return operation(operands_of(decoder, kind),
                   [=](Barrier& barrier, LaneMask lanes, const BarrierExchange& exchange) {
                     for (const unsigned lane : EachBit(lanes))
                       (barrier.*change)(exchange.values[lane]);
                   });
}

Decoded decode_arrival(Decoder& decoder, bool drops, Arrival arrival) {
  decoder.take("noComplete");
  const bool announces = decoder.take("expect_tx");
  BarrierOperands operands = operands_of(decoder, AccessKind::kAtomic);
  operands.arrival = arrival;
  return operation(operands, [=](Barrier& barrier, LaneMask lanes, BarrierExchange& exchange) {
    // If only the last lane can end the phase, the others just count down.
    if (!announces && !drops && exchange.is_uniform(lanes) && exchange.values[0] == 1 &&
        barrier.state.pending >= kWarpSize) {
      const auto first_token = std::bit_cast<uint64_t>(barrier.state);
      for (unsigned lane = 0; lane < kWarpSize; ++lane) exchange.results[lane] = first_token - lane;
      barrier.state.pending -= kWarpSize - 1;
      lanes = lane_bit(kWarpSize - 1);
    }
    exchange.in_turn(lanes, [&](uint64_t value) {
      if (announces) barrier.announce(std::exchange(value, 1));
      const auto token = std::bit_cast<uint64_t>(barrier.state);
      if (drops) barrier.state.expected -= value;
      barrier.arrive(value);
      return token;
    });
  });
}

// The copies are delivered at once: other threads are still ordered after them only by the barrier.
Decoded decode_arrival_of_copies(Decoder& decoder) {
  const bool counts = decoder.take("noinc");
  BarrierOperands operands = operands_of(decoder, AccessKind::kAtomic);
  operands.arrival = Arrival::kReleasing;
  operands.awaits_copies = true;
  return operation(operands,
                   [=](Barrier& barrier, LaneMask lanes, const BarrierExchange& exchange) {
                     for (const unsigned lane : EachBit(counts ? lanes : 0))
                       barrier.arrive(exchange.values[lane]);
                   });
}

Decoded decode_test(Decoder& decoder, bool relaxed) {
  const bool by_parity = decoder.take("parity");
  BarrierOperands operands = operands_of(decoder, AccessKind::kLoad);
  operands.is_relaxed_test = relaxed;
  const uint64_t phase_bits =
      by_parity ? 1 : ~std::bit_cast<uint64_t>(State{kMostCount, kMostCount, 0});
  return operation(operands, [=](Barrier& barrier, LaneMask lanes, BarrierExchange& exchange) {
    const auto test = [&](uint64_t token) {
      const auto has_ended = [&] {
        const uint64_t phase = barrier.state.phase;
        return by_parity ? phase % 2 != token % 2 : phase != std::bit_cast<State>(token).phase;
      };
      if (!has_ended()) barrier.receive_copies();
      return has_ended();
    };
    if (!exchange.is_uniform(lanes, phase_bits)) return exchange.in_turn(lanes, test);
    exchange.results.fill(test(exchange.values[0]));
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

StuckBarrier describe(const Cluster& cluster, const FailedWait& wait) {
  const State state = state_at(wait.region, wait.address);
  State arrivals = state;  // Wraps round as the count does, should too many have come.
  arrivals.pending = state.expected - state.pending;
  StuckBarrier stuck{wait.region.variable, static_cast<uint32_t>(wait.address - wait.region.base),
                     static_cast<uint32_t>(arrivals.pending),
                     static_cast<uint32_t>(state.expected)};
  const auto& all = cluster.blocks[wait.region.rank]->transactions;
  if (const auto found = all.find(shared_offset(wait.address)); found != all.end()) {
    stuck.bytes = found->second.arrived;
    for (const Transactions::Copy& copy : found->second.under_way) stuck.bytes += copy.bytes;
    stuck.expected_bytes = found->second.expected;
    stuck.announced_at = found->second.announced_at;
  }
  return stuck;
}

// In a pipeline that has stopped, all wait. The cause is most likely where something has come.
int suspicion_of(const StuckBarrier& stuck) {
  if (stuck.arrivals >= stuck.expected_arrivals) return 2;
  return stuck.arrivals != 0 || stuck.bytes != 0 ? 1 : 0;
}

}  // namespace

void count_at_barrier(Warp& warp, unsigned lane, Address barrier, Operation operation,
                      uint64_t bytes, Engine engine) {
  const AccessStyle style{.kind = AccessKind::kAtomic, .type = ptx::Type::b64};
  const auto region = locate_range(warp, lane, style, barrier, sizeof(State), sizeof(State));
  if (!region) return;
  const Run run{barrier - region->base, sizeof(State)};
  warp.grid.notify(&Observer::on_bulk_access,
                   BulkAccess{warp.place, lane, engine, style.kind, *region, std::span(&run, 1),
                              operation, style.type, true});
  if (region->space != Space::kShared) warp.stop(Stop::Cause::kTrap, lane_bit(lane));
  Barrier counter(warp, *region, barrier);
  // A bulk copy's signal orders only that copy, but st.async's releases all that its thread did.
  if (engine == Engine::kRemoteStore) {
    warp.grid.notify(&Observer::on_arrival, warp.place, lane_bit(lane), counter.gate,
                     Arrival::kReleasing);
  }
  auto& under_way = counter.transactions().under_way;
  under_way.push_back({operation, bytes, warp.place, lane});
  // So that the limit on steps also bounds the memory of copies that nobody waits for.
  warp.block.steps += under_way.size();
}

void blame_memory_barrier(const Cluster& cluster, uint64_t lately, Stop& stop) {
  const Warp* busy = nullptr;
  for (const auto& block : cluster.blocks) {
    for (const auto& warp : block->warps) {
      const AsyncState* state = warp->async_if_any();
      if (!state || !state->failed_wait || state->failed_wait->step <= lately) {
        if (warp->running != 0 || warp->lanes_in(Path::State::kReady) != 0) busy = warp.get();
        continue;
      }
      const StuckBarrier stuck = describe(cluster, *state->failed_wait);
      if (stop.barrier && suspicion_of(stuck) <= suspicion_of(*stop.barrier)) continue;
      stop = {Stop::Cause::kEndlessWait, state->failed_wait->place, state->failed_wait->lanes};
      stop.barrier = stuck;
    }
  }
  // A barrier is not stuck while a warp that may yet arrive at it is still at work.
  if (stop.barrier && busy && !busy->polled_this_turn) {
    stop = {Stop::Cause::kEndlessLoop, busy->place,
            busy->running != 0 ? busy->running : busy->live};
  }
}

Decoded decode_memory_barrier(Decoder& decoder) {
  const bool relaxed = decoder.take_one_of({"relaxed", "release", "acquire"}) == 0U;
  decoder.take_one_of({"cta", "cluster"});
  if (decoder.instruction().opcode == "cp" && decoder.take("arrive"))
    return decode_arrival_of_copies(decoder);
  if (decoder.take("init")) return decode_count(decoder, AccessKind::kStore, &Barrier::init);
  if (decoder.take("inval")) return decode_hint(decoder);
  if (const auto way = decoder.take_one_of({"arrive", "arrive_drop"})) {
    return decode_arrival(decoder, way == 1U, relaxed ? Arrival::kRelaxed : Arrival::kReleasing);
  }
  if (const auto way = decoder.take_one_of({"expect_tx", "complete_tx"})) {
    return decode_count(decoder, AccessKind::kAtomic,
                        way == 0U ? &Barrier::announce : &Barrier::receive);
  }
  if (decoder.take_one_of({"test_wait", "try_wait"})) return decode_test(decoder, relaxed);
  if (decoder.take("pending_count")) return decode_pending_count(decoder);
  throw Undecodable{};
}

}  // namespace warpschool::machine
