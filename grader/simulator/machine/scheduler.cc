#include "simulator/machine/scheduler.h"

#include <algorithm>
#include <utility>

#include "simulator/machine/instructions/barriers.h"
#include "simulator/machine/instructions/bulk_copy.h"
#include "simulator/machine/instructions/clusters.h"
#include "simulator/machine/instructions/collective.h"
#include "simulator/machine/interpreter.h"
#include "simulator/machine/step_limit.h"

namespace warpschool::machine {
namespace {

constexpr uint64_t kWarpTurn = 4096;    // Steps.
constexpr uint64_t kBlockTurn = 65536;  // Steps, for a block that polls global memory.
constexpr unsigned kIdleRoundsInATurn = 4;
// With BlockOrder::kInTurns. After these a block runs as usual, so that its spins are recognised.
constexpr uint32_t kShortTurns = 64;
constexpr uint64_t kStepsPerWarpTurn = 4;
// As many as a large GPU holds. A block that waits for one beyond these would hang there too.
constexpr size_t kMaxResidentWarps = size_t{132} * 64;
constexpr size_t kMaxResidentBlocks = size_t{132} * 32;

bool can_run(const Warp& warp) {
  return warp.running != 0 || std::ranges::any_of(warp.paths, [](const Path& path) {
           return path.state == Path::State::kReady || path.state == Path::State::kYielded;
         });
}

}  // namespace

Scheduler::Scheduler(Grid& grid, Supervisor& supervisor)
    : grid_(grid), supervisor_(supervisor), cluster_size_(grid.request.cluster_shape().volume()) {}

void Scheduler::run_all() {
  if (const std::optional<uint64_t> block = grid_.request.only_block) {
    standing_.started = *block;
    for (Cluster& cluster = start_cluster(); !take_turn(cluster);) continue;
    return;
  }
  while (standing_.finished < grid_.request.grid.volume()) {
    std::erase_if(resident_, [&](Cluster* cluster) { return take_turn(*cluster); });
    while (standing_.started < grid_.request.grid.volume() && has_room()) {
      Cluster& cluster = start_cluster();
      if (!take_turn(cluster)) resident_.push_back(&cluster);
    }
  }
}

bool Scheduler::run_alone(uint64_t cluster) {
  standing_.started = cluster * cluster_size_;
  return take_turn(start_cluster());
}

Stop Scheduler::completed(Stop stop) {
  for (const auto& cluster : standing_.clusters) {
    for (const auto& block : cluster->blocks) grid_.steps += block->steps;
  }
  stop.blocks_started = standing_.started;
  stop.blocks_finished = standing_.finished;
  return stop;
}

bool Scheduler::has_room() const {
  if (grid_.request.cooperative || resident_.empty()) return true;
  const size_t blocks = (resident_.size() + 1) * cluster_size_;
  return blocks <= kMaxResidentBlocks &&
         blocks * resident_.front()->blocks.front()->warps.size() <= kMaxResidentWarps;
}

Cluster& Scheduler::start_cluster() {
  auto& clusters = standing_.clusters;
  if (vacant_.empty()) {
    clusters.push_back(std::make_unique<Cluster>(grid_, clusters.size() * cluster_size_));
    vacant_.push_back(clusters.back().get());
  }
  Cluster& cluster = *vacant_.back();
  vacant_.pop_back();
  const results::BlockOrder order = grid_.request.block_order;
  const uint64_t before = std::exchange(standing_.started, standing_.started + cluster_size_);
  const uint64_t remaining = grid_.request.grid.volume() - standing_.started;
  cluster.restart(grid_,
                  (order == results::BlockOrder::kReversed ? remaining : before) / cluster_size_);
  for (const auto& block : cluster.blocks) {
    block->short_turns = order == results::BlockOrder::kInTurns ? kShortTurns : 0;
    block->steps += block->warps.size() * (4 + grid_.program.taint_count / 64) +
                    grid_.context.shared_bytes / 1024;
  }
  return cluster;
}

// A cluster runs to its end, unless it seems to be waiting for another. True if it has finished.
bool Scheduler::take_turn(Cluster& cluster) {
  for (unsigned polls = 0;;) {
    bool ran = false;
    bool live = false;
    bool polled = false;
    for (const auto& block : cluster.blocks) {
      if (block->live_warps == 0) continue;
      ran |= take_turn(*block);
      if (block->live_warps == 0) finish(*block);
      live |= block->live_warps != 0;
      polled |= block->polled_global;
    }
    if (!live) break;
    if (!ran) stop_at_deadlock(cluster);
    if (polled && (cluster_size_ == 1 || ++polls == kIdleRoundsInATurn)) return false;
  }
  vacant_.push_back(&cluster);
  return true;
}

// Until the block ends, or waits for another. False if none of its warps could run.
bool Scheduler::take_turn(Block& block) {
  block.polled_global = false;
  bool ran = false;
  for (unsigned idle_rounds = 0; block.live_warps != 0;) {
    const Round round = run_round(block);
    if (round == Round::kStuck) break;
    ran = true;
    idle_rounds = round == Round::kProgressed ? 0 : idle_rounds + 1;
    const bool is_long = block.steps > kBlockTurn;
    if (cluster_size_ > 1 && (idle_rounds > 0 || is_long)) break;
    const bool waits = idle_rounds >= kIdleRoundsInATurn || is_long;
    if ((waits || block.short_turns > 0) && block.polled_global) break;
  }
  if (block.short_turns > 0) --block.short_turns;
  grid_.steps += std::exchange(block.steps, 0);
  return ran;
}

void Scheduler::finish(const Block& block) {
  for (const auto& warp : block.warps) grid_.span = std::max(grid_.span, warp->executed);
  report_unfinished_copies(block);
  if (cluster_size_ > 1) grid_.notify(&Observer::on_block_end, block.warps.front()->place);
  ++standing_.finished;
  standing_.last_finish = grid_.steps;
}

// Gives each warp a turn.
Scheduler::Round Scheduler::run_round(Block& block) {
  Round round = Round::kStuck;
  for (const unsigned index : EachBit(block.live_warps)) {
    Warp& warp = *block.warps[index];
    if (!can_run(warp)) continue;
    run_warp(warp);
    const bool spins = warp.lanes_in(Path::State::kYielded) != 0;
    round = std::max(round, spins ? Round::kSpun : Round::kProgressed);
    if (warp.live == 0) block.live_warps &= ~lane_bit(index);
    update_barriers(warp);
    if (cluster_size_ > 1 || block.cluster.barrier_in_use) update_cluster_barrier(warp);
  }
  return round;
}

void Scheduler::run_warp(Warp& warp) {
  if (warp.lanes_in(Path::State::kYielded) != 0) warp.wake(kAllLanes, Path::State::kYielded);
  warp.polled_this_turn = false;
  uint64_t& steps = warp.block.steps;
  steps += kStepsPerWarpTurn;
  uint64_t deadline = steps + kWarpTurn;
  const bool is_short = warp.block.short_turns > 0;
  while (warp.select()) {
    run_path(warp, is_short ? 0 : deadline);
    if (grid_.now(warp.block) > next_review_) next_review_ = supervisor_.review(warp, standing_);
    if (warp.lanes_in(Path::State::kGathering) != 0) resume_collectives(warp);
    if (is_short && warp.polled_this_turn && warp.block.polled_global) return;
    if (steps < deadline) continue;
    if (!warp.polled_this_turn) return;
    // A spin that also writes is only recognised by lasting this long.
    if (warp.running != 0) warp.suspend(warp.running, Path::State::kYielded);
    deadline = steps + kWarpTurn;
  }
}

void Scheduler::stop_at_deadlock(const Cluster& cluster) const {
  using enum Path::State;
  std::vector<Waiters> waiters;
  for (const Path::State state : {kGathering, kAtWarpgroup, kAtBarrier, kAtClusterBarrier}) {
    for (const auto& block : cluster.blocks) {
      for (const auto& warp : block->warps) warp->list_waiters(state, waiters);
    }
  }
  grid_.notify(&Observer::on_deadlock, std::span<const Waiters>(waiters));
  throw Stopped{{Stop::Cause::kDeadlock, waiters.front().place, waiters.front().lanes}};
}

std::optional<Stop> run_grid(Grid& grid) {
  StepLimit limit(grid, grid.request.on_progress);
  Scheduler scheduler(grid, limit);
  try {
    scheduler.run_all();
    return std::nullopt;
  } catch (Stopped& stopped) {
    return scheduler.completed(std::move(stopped.stop));
  }
}

}  // namespace warpschool::machine
