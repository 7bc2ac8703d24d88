#include "simulator/machine/scheduler.h"

#include <algorithm>

#include <utility>
#include "simulator/machine/following.h"
#include "simulator/machine/instructions/barriers.h"
#include "simulator/machine/instructions/bulk_copy.h"
#include "simulator/machine/instructions/clusters.h"
#include "simulator/machine/instructions/collective.h"
#include "simulator/machine/instructions/memory_barrier.h"

namespace warpschool::machine {
namespace {

constexpr uint64_t kWarpTurn = 4096;    // Steps.
constexpr uint64_t kBlockTurn = 65536;  // Steps, for a block that polls global memory.
constexpr unsigned kIdleRoundsInATurn = 4;
// With BlockOrder::kInTurns. After these a block runs as usual, so that its spins are recognised.
constexpr uint32_t kShortTurns = 64;
constexpr uint64_t kStepsPerWarpTurn = 4;
// A launch whose blocks keep finishing is no endless loop, and may take this many times the limit.
constexpr double kAllowanceForSteadyProgress = 4;
// As many as a large GPU holds. A block that waits for one beyond these would hang there too.
constexpr size_t kMaxResidentWarps = size_t{132} * 64;
constexpr size_t kMaxResidentBlocks = size_t{132} * 32;

LaneMask enabled_lanes(Warp& warp, const Instruction& instruction, Tally& tally) {
  warp.use(instruction.guard, warp.running, Use::kBranch);
  const LaneMask lanes =
      (warp.registers.mask(instruction.guard) ^ instruction.guard_flip) & warp.running;
  if (lanes != warp.running) tally.masked_threads += lane_count(warp.running & ~lanes);
  return lanes;
}

// Until the running lanes stop, meet or pass others, or the step `deadline` comes.
void run_path(Warp& warp, uint64_t deadline) {
  Grid& grid = warp.grid;
  uint64_t& steps = warp.block.steps;
  const Instruction* const code = grid.program.instructions.data();
  LaneMask counted = warp.running;
  unsigned threads = lane_count(counted);
  do {
    const Instruction& instruction = code[warp.pc];
    const Site site =
        instruction.site != kNoSite ? instruction.site : warp.call_sites[first_lane(warp.running)];
    warp.place.instruction = &instruction;
    warp.place.site = site;
    if (counted != warp.running) threads = lane_count(counted = warp.running);

    Tally& tally = grid.tally(warp.pc++, site);
    ++tally.warps;
    ++warp.executed;
    tally.threads += threads;
    steps += instruction.steps;
    const LaneMask lanes = instruction.guarded ? enabled_lanes(warp, instruction, tally) : counted;
    if (!warp.copies.empty()) {
      tally.overlapped_threads += lane_count(lanes);
      tally.overlapped_bytes += uint64_t{lane_count(lanes)} * warp.bytes_in_flight;
    }
    if (grid.is_followed) [[unlikely]] {
      execute_followed(warp, lanes);
    } else if (lanes != 0) {
      instruction.behaviour->execute(warp, lanes);
    }
  } while (warp.running != 0 && code[warp.pc].rank < warp.rival_rank && steps < deadline);
}

bool can_run(const Warp& warp) {
  return warp.running != 0 || std::ranges::any_of(warp.paths, [](const Path& path) {
           return path.state == Path::State::kReady || path.state == Path::State::kYielded;
         });
}

class Scheduler {
 public:
  explicit Scheduler(Grid& grid)
      : grid_(grid),
        cluster_size_(grid.request.cluster_shape().volume()),
        next_review_(grid.request.instruction_limit) {}

  void run() {
    if (const std::optional<uint64_t> block = grid_.request.only_block) {
      started_ = *block;
      for (Cluster& cluster = start_cluster(); !take_turn(cluster);) continue;
      return;
    }
    while (finished_ < grid_.request.grid.volume()) {
      std::erase_if(resident_, [&](Cluster* cluster) { return take_turn(*cluster); });
      while (started_ < grid_.request.grid.volume() && has_room()) {
        Cluster& cluster = start_cluster();
        if (!take_turn(cluster)) resident_.push_back(&cluster);
      }
    }
  }

  Stop completed(Stop stop) {
    for (const auto& cluster : clusters_) {
      for (const auto& block : cluster->blocks) grid_.steps += block->steps;
    }
    stop.blocks_started = started_;
    stop.blocks_finished = finished_;
    return stop;
  }

 private:
  enum class Round : uint8_t { kStuck, kSpun, kProgressed };

  bool has_room() const {
    if (grid_.request.cooperative || resident_.empty()) return true;
    const size_t blocks = (resident_.size() + 1) * cluster_size_;
    return blocks <= kMaxResidentBlocks &&
           blocks * resident_.front()->blocks.front()->warps.size() <= kMaxResidentWarps;
  }

  Cluster& start_cluster() {
    if (vacant_.empty()) {
      clusters_.push_back(std::make_unique<Cluster>(grid_, clusters_.size() * cluster_size_));
      vacant_.push_back(clusters_.back().get());
    }
    Cluster& cluster = *vacant_.back();
    vacant_.pop_back();
    const results::BlockOrder order = grid_.request.block_order;
    const uint64_t before = std::exchange(started_, started_ + cluster_size_);
    const uint64_t remaining = grid_.request.grid.volume() - started_;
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
  bool take_turn(Cluster& cluster) {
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
  bool take_turn(Block& block) {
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

  void finish(const Block& block) {
    for (const auto& warp : block.warps) grid_.span = std::max(grid_.span, warp->executed);
    report_unfinished_copies(block);
    if (cluster_size_ > 1) grid_.notify(&Observer::on_block_end, block.warps.front()->place);
    ++finished_;
    last_finish_ = grid_.steps;
  }

  // Gives each warp a turn.
  Round run_round(Block& block) {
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

  void run_warp(Warp& warp) {
    warp.wake(kAllLanes, Path::State::kYielded);
    warp.polled_this_turn = false;
    uint64_t& steps = warp.block.steps;
    steps += kStepsPerWarpTurn;
    uint64_t deadline = steps + kWarpTurn;
    const bool is_short = warp.block.short_turns > 0;
    while (warp.select()) {
      run_path(warp, is_short ? 0 : deadline);
      if (grid_.now(warp.block) > next_review_) review_progress(warp);
      if (!warp.paths.empty()) resume_collectives(warp);
      if (is_short && warp.polled_this_turn && warp.block.polled_global) return;
      if (steps < deadline) continue;
      if (!warp.polled_this_turn) return;
      // A spin that also writes is only recognised by lasting this long.
      if (warp.running != 0) warp.suspend(warp.running, Path::State::kYielded);
      deadline = steps + kWarpTurn;
    }
  }

  [[noreturn]] void stop_at_deadlock(const Cluster& cluster) const {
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

  void review_progress(const Warp& warp) {
    const uint64_t limit = grid_.request.instruction_limit;
    const uint64_t now = grid_.now(warp.block);
    const uint64_t lately = now - limit / 4;
    const double share_done =
        static_cast<double>(finished_) / static_cast<double>(grid_.request.grid.volume());
    const double allowed = share_done * kAllowanceForSteadyProgress * static_cast<double>(limit);
    if (last_finish_ <= lately || static_cast<double>(now) > allowed) stop_at_limit(warp, lately);
    next_review_ = now + limit / 8;
  }

  // Blames the outermost loop that has gone round since the step `lately`.
  [[noreturn]] void stop_at_limit(const Warp& warp, uint64_t lately) const {
    Stop stop{Stop::Cause::kTooLong, warp.place, warp.running != 0 ? warp.running : warp.present};
    const Instruction* outermost = nullptr;
    for (const Tally& tally : grid_.tallies()) {
      if (tally.last_looped <= lately) continue;
      if (outermost && tally.instruction->rank < outermost->rank) continue;
      outermost = tally.instruction;
      stop.place.site = tally.site;
    }
    if (last_finish_ <= lately) {
      stop.cause = warp.polled_this_turn ? Stop::Cause::kEndlessWait : Stop::Cause::kEndlessLoop;
      blame_memory_barrier(warp.block.cluster, lately, stop);
    }
    throw Stopped{stop};
  }

  Grid& grid_;
  uint64_t cluster_size_;
  uint64_t next_review_;
  std::vector<std::unique_ptr<Cluster>> clusters_;
  std::vector<Cluster*> resident_;
  std::vector<Cluster*> vacant_;
  uint64_t started_ = 0;
  uint64_t finished_ = 0;
  uint64_t last_finish_ = 0;
};

}  // namespace

std::optional<Stop> run_grid(Grid& grid) {
  Scheduler scheduler(grid);
  try {
    scheduler.run();
    return std::nullopt;
  } catch (Stopped& stopped) {
    return scheduler.completed(std::move(stopped.stop));
  }
}

}  // namespace warpschool::machine
