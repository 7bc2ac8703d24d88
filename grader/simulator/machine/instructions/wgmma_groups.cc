#include <algorithm>

#include "simulator/machine/grid.h"
#include "simulator/machine/instructions/collective.h"
#include "simulator/machine/instructions/wgmma.h"

namespace warpschool::machine {
namespace {

// A GPU would have finished the oldest long before.
constexpr size_t kMaxPendingProducts = 512;

uint32_t warpgroup_of(const Warp& warp) { return warp.place.warp / kWarpgroupWarps; }

Gate gate_of(const Warp& warp) {
  return {warp.block.rank, Gate::kFirstWarpgroup + warpgroup_of(warp)};
}

// The same in the four warps, and apart from those of copies, which count up from zero.
Operation operation_of(const Warp& warp, uint32_t group) {
  const uint64_t warpgroup = warp.block.index * (kMaxWarps / kWarpgroupWarps) + warpgroup_of(warp);
  return uint64_t{1} << 62 | warpgroup << 27 | group;
}

// Fewer than four if the block ends before the warpgroup does.
std::span<const std::unique_ptr<Warp>> warpgroup_warps(const Warp& warp) {
  const auto rest =
      std::span(warp.block.warps).subspan(size_t{warpgroup_of(warp)} * kWarpgroupWarps);
  return rest.first(std::min<size_t>(rest.size(), kWarpgroupWarps));
}

bool all_have_reached(const Warp& warp, uint32_t AsyncState::*counter, uint32_t count) {
  const auto has_reached = [&](const auto& each) { return each->async().*counter >= count; };
  return std::ranges::count_if(warpgroup_warps(warp), has_reached) == kWarpgroupWarps;
}

bool is_in_flight(const Taint& taint) {
  return taint.lanes != 0 && taint.origin.source == Origin::Source::kWgmma;
}

PendingWgmma* product_of(Warp& warp, Taint taint) {
  std::vector<PendingWgmma>& products = warp.async().products;
  const auto found = std::ranges::find(products, taint.origin.site, &PendingWgmma::tag);
  return found == products.end() ? nullptr : &*found;
}

// Gives the results of the oldest `count` to the registers, and to the copies made of them.
void deliver(Warp& warp, size_t count) {
  if (count == 0) return;
  std::vector<PendingWgmma>& products = warp.async().products;
  for (Taint& taint : warp.registers.all_taints()) {
    if (!is_in_flight(taint)) continue;
    const auto index = static_cast<uint16_t>(taint.origin.site - products.front().tag);
    if (index >= count) continue;
    PendingWgmma& product = products[index];
    taint = {taint.lanes & product.result.lanes, product.result.origin};
    if (product.registers != 0) --product.registers;
  }
  warp.block.steps += warp.grid.program.taint_count / 16;
  for (const PendingWgmma& product : std::span(products).first(count)) {
    if (product.registers == 0) continue;
    warp.grid.notify(
        &Observer::on_misuse, warp.place, kAllLanes,
        Misuse{.kind = Misuse::Kind::kOverwrittenInFlight, .started_at = product.site});
  }
  products.erase(products.begin(), products.begin() + static_cast<ptrdiff_t>(count));
}

// One warp's wait speaks for all four: kernels let a single thread release a stage after it.
bool try_to_finish_wait(Warp& warp) {
  AsyncState& state = warp.async();
  if (state.groups_awaited <= state.groups_complete) return true;
  if (!all_have_reached(warp, &AsyncState::groups_committed, state.groups_awaited)) return false;

  while (state.groups_complete < state.groups_awaited) {
    warp.grid.notify(&Observer::on_awaited, warp.place, kAllLanes,
                     operation_of(warp, state.groups_complete++));
  }
  warp.grid.notify(&Observer::on_phase_end, warp.place, gate_of(warp));
  warp.grid.notify(&Observer::on_passage, warp.place, kAllLanes, gate_of(warp));
  warp.grid.notify(&Observer::on_warp_sync, warp.place, kAllLanes);
  deliver(warp, std::ranges::count_if(state.products, [&](const PendingWgmma& each) {
            return each.group < state.groups_complete;
          }));
  return true;
}

bool has_met(Warp& warp) {
  return warp.async().meetings == 0 ||
         all_have_reached(warp, &AsyncState::meetings, warp.async().meetings);
}

void wake_others(const Warp& warp) {
  for (const auto& other : warpgroup_warps(warp)) {
    if (other->lanes_in(Path::State::kAtWarpgroup) != 0 && has_met(*other) &&
        try_to_finish_wait(*other)) {
      other->wake(kAllLanes, Path::State::kAtWarpgroup);
    }
  }
}

void meet(Warp& warp, LaneMask lanes) {
  ++warp.async().meetings;
  if (!has_met(warp)) return warp.hold(lanes, Path::State::kAtWarpgroup);
  warp.grid.notify(&Observer::on_warpgroup_meeting, warp.place);
  wake_others(warp);
}

void commit_wgmma_group(Warp& warp, LaneMask /*lanes*/) {
  ++warp.async().groups_committed;
  warp.grid.notify(&Observer::on_arrival, warp.place, kAllLanes, gate_of(warp), Arrival::kProgress);
  wake_others(warp);
}

bool has_cp_async(const Routine& routine) {
  return std::ranges::any_of(routine.source->instructions, [](const ptx::Instruction& each) {
    return each.opcode == "cp" && !each.has("bulk");
  });
}

}  // namespace

Operation open_group(Warp& warp) { return operation_of(warp, warp.async().groups_committed); }

// Only accumulators that are all undefined spoil the result, since spare columns may be.
Taint take_over(Warp& warp, std::span<const Slot> accumulators) {
  Taint common{kAllLanes};
  const PendingWgmma* last = nullptr;
  for (const Slot slot : accumulators) {
    Taint taint = warp.registers.taint(slot);
    if (is_in_flight(taint)) {
      if (!last || last->tag != taint.origin.site) {
        stop_following(warp, taint);
        last = product_of(warp, taint);
      }
      taint = last ? last->result : Taint{};
    }
    common = {common.lanes & taint.lanes, taint.origin};
  }
  return common;
}

void put_in_flight(Warp& warp, std::span<const Slot> accumulators, Taint result) {
  AsyncState& state = warp.async();
  const uint16_t tag = state.tags++;
  for (const Slot slot : accumulators) {
    warp.registers.set_taint(slot, kAllLanes, {kAllLanes, {tag, Origin::Source::kWgmma, true}});
  }
  state.products.push_back({warp.place.site, tag, state.groups_committed,
                            static_cast<uint32_t>(accumulators.size()), result});
  if (state.products.size() > kMaxPendingProducts) deliver(warp, kMaxPendingProducts / 2);
}

void read_in_flight(Warp& warp, Taint taint) {
  PendingWgmma* product = product_of(warp, taint);
  if (!product) return;
  product->registers = 0;
  warp.grid.notify(&Observer::on_misuse, warp.place, taint.lanes,
                   Misuse{.kind = Misuse::Kind::kReadInFlight, .started_at = product->site});
}

void stop_following(Warp& warp, Taint taint) {
  if (PendingWgmma* product = product_of(warp, taint)) product->registers = 0;
}

// On a GPU a wgmma starts only when all four warps have come to it, and CuTe's tutorial has no
// other barrier after its cp.async. Any other way to fill an operand needs one, so only then do
// they meet.
Decoded decode_wgmma_fence(const Program& program) {
  if (std::ranges::any_of(program.routines, has_cp_async)) return {whole_warp_behaviour(meet), 2};
  return {whole_warp_behaviour([](Warp& /*warp*/, LaneMask /*lanes*/) {}), 2};
}

Decoded decode_wgmma_commit() { return {whole_warp_behaviour(commit_wgmma_group), 16}; }

Decoded decode_wgmma_wait(uint32_t groups_left) {
  const auto wait = [=](Warp& warp, LaneMask lanes) {
    AsyncState& state = warp.async();
    state.groups_awaited = state.groups_committed - std::min(groups_left, state.groups_committed);
    if (!try_to_finish_wait(warp)) warp.hold(lanes, Path::State::kAtWarpgroup);
  };
  return {whole_warp_behaviour(wait), 32};
}

}  // namespace warpschool::machine
