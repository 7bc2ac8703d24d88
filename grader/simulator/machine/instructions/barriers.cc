#include "simulator/machine/instructions/barriers.h"

#include <algorithm>

#include "simulator/machine/grid.h"
#include "simulator/machine/instructions/families.h"

namespace warpschool::machine {
namespace {

struct BlockBarrier final : Behaviour {
  enum class Kind : uint8_t { kSync, kArrive, kCount, kAll, kAny };

  void execute(Warp& warp, LaneMask lanes) const override {
    warp.suspend(lanes, Path::State::kAtBarrier);
  }

  bool reduces() const { return kind != Kind::kSync && kind != Kind::kArrive; }

  Kind kind = Kind::kSync;
  bool aligned = false;
  Slot number;
  std::optional<Slot> threads;
  Slot result;
  Slot vote;
  LaneMask vote_flip = 0;
};

const BlockBarrier& barrier_at(const Warp& warp, const Path& path) {
  return static_cast<const BlockBarrier&>(*warp.instruction_awaited(path).behaviour);
}

// The warps in `warps` have no paths but those at the barrier.
template <typename Visit>
void for_each_path(Block& block, uint32_t warps, Visit visit) {
  for (const unsigned index : EachBit(warps)) {
    Warp& warp = *block.warps[index];
    for (const Path& path : warp.paths) visit(warp, path, barrier_at(warp, path));
  }
}

void reduce_votes(Block& block, uint32_t warps) {
  unsigned ayes = 0;
  unsigned voters = 0;
  for_each_path(block, warps, [&](Warp& warp, const Path& path, const BlockBarrier& barrier) {
    if (!barrier.reduces()) return;
    warp.use(barrier.vote, path.lanes, Use::kBranch);
    ayes += lane_count((warp.registers.mask(barrier.vote) ^ barrier.vote_flip) & path.lanes);
    voters += lane_count(path.lanes);
  });
  if (voters == 0) return;
  for_each_path(block, warps, [&](Warp& warp, const Path& path, const BlockBarrier& barrier) {
    const unsigned result = barrier.kind == BlockBarrier::Kind::kAll ? ayes == voters : ayes;
    if (barrier.reduces()) warp.registers.fill(barrier.result, path.lanes, result);
  });
}

// The compiler may copy a barrier that is not `aligned`, so for those only the line counts.
void check_for_split(Block& block, uint32_t warps) {
  const Warp& lead = *block.warps[first_lane(warps)];
  const Path& model = lead.paths.front();
  bool plainly_one = lead.instruction_awaited(model).site != kNoSite;
  for_each_path(block, warps, [&](const Warp&, const Path& path, const BlockBarrier&) {
    plainly_one &= path.pc == model.pc;
  });
  if (plainly_one) return;

  std::vector<Waiters> waiters;
  for (const unsigned index : EachBit(warps)) {
    block.warps[index]->list_waiters(Path::State::kAtBarrier, waiters);
  }
  const Place& first = waiters.front().place;
  const bool aligned = barrier_at(lead, model).aligned;
  const auto elsewhere = [&](const Waiters& group) {
    return group.place.site != first.site ||
           (aligned && group.place.instruction != first.instruction);
  };
  if (std::ranges::any_of(waiters, elsewhere)) {
    lead.grid.notify(&Observer::on_split_barrier, std::span<const Waiters>(waiters));
  }
}

void note_lanes_gone(Warp& warp) {
  if (const LaneMask gone = warp.at_last_barrier & ~warp.live; gone != 0) [[unlikely]] {
    std::vector<Waiters> waiters;
    warp.list_waiters(Path::State::kAtBarrier, waiters);
    warp.grid.notify(&Observer::on_lanes_gone, waiters.front().place, gone, warp.last_barrier);
  }
  warp.last_barrier = &warp.instruction_awaited(warp.paths.front());
  warp.at_last_barrier = warp.live;
}

void arrive(Warp& warp) {
  const Path& path = warp.paths.front();
  const BlockBarrier& barrier = barrier_at(warp, path);
  const unsigned lane = first_lane(path.lanes);
  const unsigned number = warp.registers.get(barrier.number, lane) % kBarrierCount;
  BarrierState& state = warp.block.barriers[number];
  warp.block.barriers_in_use |= lane_bit(number);
  state.threads = barrier.threads ? warp.registers.get(*barrier.threads, lane) : 0;
  state.arrived |= lane_bit(warp.place.warp);
  ++state.arrivals;
  if (state.threads == 0) note_lanes_gone(warp);
  if (barrier.kind == BlockBarrier::Kind::kArrive) {
    warp.wake(kAllLanes, Path::State::kAtBarrier);
  } else {
    state.waiting |= lane_bit(warp.place.warp);
  }
}

bool is_complete(const Block& block, const BarrierState& state) {
  if (state.threads == 0) return (block.live_warps & ~state.arrived) == 0;
  if (state.arrivals * kWarpSize >= state.threads) return true;
  const bool for_everyone = state.threads >= block.warps.size() * kWarpSize;
  return for_everyone && (block.live_warps & ~state.arrived) == 0;
}

void release(const Warp& last, unsigned number) {
  Block& block = last.block;
  const BarrierState state = block.barriers[number];
  block.barriers[number] = {};
  block.barriers_in_use &= ~lane_bit(number);
  if (state.waiting == 0) return;

  if (number == 0 && state.threads == 0) check_for_split(block, state.waiting);
  reduce_votes(block, state.waiting);
  const bool whole_block = state.waiting == block.live_warps;
  if (whole_block) ++block.barriers_passed;
  last.grid.notify(&Observer::on_barrier, last.place,
                   BarrierPassage{state.arrived, state.waiting, whole_block});
  for (const unsigned index : EachBit(state.waiting)) {
    block.warps[index]->wake(kAllLanes, Path::State::kAtBarrier);
  }
}

BlockBarrier::Kind kind_of(Decoder& decoder) {
  decoder.take("cta");
  decoder.take("red");
  if (decoder.take("sync")) return BlockBarrier::Kind::kSync;
  if (decoder.take("arrive")) return BlockBarrier::Kind::kArrive;
  if (decoder.take("popc")) return BlockBarrier::Kind::kCount;
  if (decoder.take("and")) return BlockBarrier::Kind::kAll;
  if (decoder.take("or")) return BlockBarrier::Kind::kAny;
  throw Undecodable{};
}

}  // namespace

void update_barriers(Warp& warp) {
  if (warp.live != 0 && warp.lanes_in(Path::State::kAtBarrier) == warp.live) arrive(warp);
  for (const unsigned number : EachBit(warp.block.barriers_in_use)) {
    if (is_complete(warp.block, warp.block.barriers[number])) release(warp, number);
  }
}

Decoded decode_barrier(Decoder& decoder) {
  if (decoder.take("warp")) return decode_warp_barrier(decoder);
  if (decoder.take("cluster")) return decode_cluster_barrier(decoder);
  auto barrier = std::make_unique<BlockBarrier>();
  barrier->kind = kind_of(decoder);
  barrier->aligned = decoder.take("aligned") || decoder.instruction().opcode == "bar";
  size_t next = 0;
  size_t end = decoder.operand_count();
  if (barrier->reduces()) {
    barrier->result = decoder.destination(decoder.operand(next++));
    barrier->vote = decoder.exact_source(decoder.operand(--end), ptx::Type::pred);
    barrier->vote_flip = decoder.operand(end).negated ? kAllLanes : 0;
  }
  barrier->number = decoder.source(decoder.operand(next++), ptx::Type::u32);
  if (next < end) barrier->threads = decoder.source(decoder.operand(next), ptx::Type::u32);
  return {std::move(barrier), 6, Category::kBarrier};
}

}  // namespace warpschool::machine
