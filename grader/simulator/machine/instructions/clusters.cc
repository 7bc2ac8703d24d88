// The barrier of a cluster, and addresses in the shared memory of its other blocks.
#include "simulator/machine/instructions/clusters.h"

#include <algorithm>
#include <utility>

#include "simulator/machine/grid.h"
#include "simulator/machine/instructions/action.h"
#include "simulator/machine/instructions/families.h"

namespace warpschool::machine {
namespace {

bool has_arrived(const Warp& warp) {
  const AsyncState* state = warp.async_if_any();
  return (warp.live & ~(state ? state->cluster_arrived : 0)) == 0;
}

// Returns those of the lanes that may go on.
LaneMask pass(Warp& warp, LaneMask lanes) {
  lanes &= warp.async().cluster_cleared;
  warp.async().cluster_cleared &= ~lanes;
  if (lanes != 0) warp.grid.notify(&Observer::on_passage, warp.place, lanes, Gate{});
  return lanes;
}

void wait(Warp& warp, LaneMask lanes) {
  lanes &= ~pass(warp, lanes);
  if (lanes != 0) warp.suspend(lanes, Path::State::kAtClusterBarrier);
}

// `convert(warp, address, lane)` gives a lane's result.
template <typename Convert>
Decoded from_address(Decoder& decoder, Convert convert) {
  decoder.take("shared::cluster");
  if (decoder.program().shared.size() > kMaxPlotsInClusters) {
    throw Undecodable{"so many shared variables in a cluster"};
  }
  const Slot result = decoder.destination(decoder.operand(0));
  const Slot address = decoder.source(decoder.operand(1), decoder.type());
  const auto execute = [=](Warp& warp, LaneMask lanes) {
    const Taint taint = warp.registers.taint(address);
    Lanes64 values = warp.registers.get(address);
    for (const unsigned lane : EachBit(lanes)) values[lane] = convert(warp, values[lane], lane);
    warp.registers.set(result, lanes, values);
    warp.registers.set_taint(result, lanes, taint);
  };
  return {behaviour_from(execute), 4};
}

}  // namespace

// Threads that have exited count as having arrived.
void update_cluster_barrier(Warp& warp) {
  if (warp.live == 0) {
    warp.grid.notify(&Observer::on_arrival, warp.place, kAllLanes, Gate{}, Arrival::kReleasing);
  }
  Cluster& cluster = warp.block.cluster;
  if (!cluster.barrier_in_use || !has_arrived(warp)) return;
  for (const auto& block : cluster.blocks) {
    if (!std::ranges::all_of(block->warps, [](const auto& each) { return has_arrived(*each); }))
      return;
  }
  cluster.barrier_in_use = false;
  warp.grid.notify(&Observer::on_phase_end, warp.place, Gate{});
  for (const auto& block : cluster.blocks) {
    for (const auto& each : block->warps) {
      each->async().cluster_cleared |= std::exchange(each->async().cluster_arrived, 0);
      const LaneMask waiting = each->lanes_in(Path::State::kAtClusterBarrier);
      each->wake(pass(*each, waiting), Path::State::kAtClusterBarrier);
    }
  }
}

Decoded decode_cluster_barrier(Decoder& decoder) {
  decoder.take("aligned");
  if (decoder.take("wait")) {
    decoder.take("acquire");
    return {behaviour_from(wait), 8, Category::kClusterBarrier};
  }
  if (!decoder.take("arrive")) throw Undecodable{};
  const Arrival arrival =
      decoder.take_one_of({"release", "relaxed"}) == 1U ? Arrival::kRelaxed : Arrival::kReleasing;
  const auto arrive = [=](Warp& warp, LaneMask lanes) {
    warp.grid.notify(&Observer::on_arrival, warp.place, lanes, Gate{}, arrival);
    warp.async().cluster_arrived |= lanes;
    warp.block.cluster.barrier_in_use = true;
  };
  return {behaviour_from(arrive), 32};
}

Decoded decode_address_in_block(Decoder& decoder) {
  const Slot ranks = decoder.source(decoder.operand(2), ptx::Type::u32);
  return from_address(decoder, [=](Warp& warp, Address address, unsigned lane) {
    warp.use(ranks, lane_bit(lane), Use::kAddress);
    const uint64_t rank = std::min<uint64_t>(warp.registers.get(ranks, lane), kMaxRanks - 1);
    return rank == warp.block.rank ? without_rank(address) : with_rank(address, rank);
  });
}

Decoded decode_rank_of_address(Decoder& decoder) {
  return from_address(decoder, [](const Warp& warp, Address address, unsigned /*lane*/) {
    return rank_of(address, warp.block.rank);
  });
}

}  // namespace warpschool::machine
