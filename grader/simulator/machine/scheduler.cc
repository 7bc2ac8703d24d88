#include "simulator/machine/scheduler.h"

#include <algorithm>

#include <utility>
#include "simulator/machine/following.h"
#include "simulator/machine/instructions/barriers.h"
#include "simulator/machine/instructions/collective.h"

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
  explicit Scheduler(Grid& grid) : grid_(grid), next_review_(grid.request.instruction_limit) {}

  void run() {
    while (finished_ < grid_.request.grid.volume()) {
      std::erase_if(resident_, [&](Block* block) { return take_turn(*block); });
      while (started_ < grid_.request.grid.volume() && has_room()) {
        Block& block = start_block();
        if (!take_turn(block)) resident_.push_back(&block);
      }
    }
  }

  Stop completed(Stop stop) {
    for (const auto& block : blocks_) grid_.steps += block->steps;
    stop.blocks_started = started_;
    stop.blocks_finished = finished_;
    return stop;
  }

 private:
  bool has_room() const {
    if (grid_.request.cooperative || resident_.empty()) return true;
    return resident_.size() < kMaxResidentBlocks &&
           (resident_.size() + 1) * resident_.front()->warps.size() <= kMaxResidentWarps;
  }

  Block& start_block() {
    if (vacant_.empty()) {
      blocks_.push_back(std::make_unique<Block>(grid_, blocks_.size()));
      vacant_.push_back(blocks_.back().get());
    }
    Block& block = *vacant_.back();
    vacant_.pop_back();
    const results::BlockOrder order = grid_.request.block_order;
    const uint64_t remaining = grid_.request.grid.volume() - ++started_;
    block.restart(grid_, order == results::BlockOrder::kReversed ? remaining : started_ - 1);
    block.short_turns = order == results::BlockOrder::kInTurns ? kShortTurns : 0;
    block.steps += block.warps.size() * (4 + grid_.program.taint_count / 64) +
                   grid_.context.shared_bytes / 1024;
    return block;
  }

  // A block runs to its end, unless it seems to be waiting for another. True if it has finished.
  bool take_turn(Block& block) {
    block.polled_global = false;
    unsigned idle_rounds = 0;
    while (block.live_warps != 0) {
      idle_rounds = run_round(block) ? 0 : idle_rounds + 1;
      const bool waits = idle_rounds >= kIdleRoundsInATurn || block.steps > kBlockTurn;
      if ((waits || block.short_turns > 0) && block.polled_global) break;
    }
    if (block.short_turns > 0) --block.short_turns;
    grid_.steps += std::exchange(block.steps, 0);
    if (block.live_warps != 0) return false;
    for (const auto& warp : block.warps) grid_.span = std::max(grid_.span, warp->executed);
    ++finished_;
    last_finish_ = grid_.steps;
    vacant_.push_back(&block);
    return true;
  }

  // Gives each warp a turn. False if all that ran did nothing but spin.
  bool run_round(Block& block) {
    bool ran = false;
    bool progressed = false;
    for (const unsigned index : EachBit(block.live_warps)) {
      Warp& warp = *block.warps[index];
      if (!can_run(warp)) continue;
      ran = true;
      run_warp(warp);
      progressed |= warp.lanes_in(Path::State::kYielded) == 0;
      if (warp.live == 0) block.live_warps &= ~lane_bit(index);
      update_barriers(warp);
    }
    if (!ran) stop_at_deadlock(block);
    return progressed;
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

  [[noreturn]] void stop_at_deadlock(const Block& block) const {
    std::vector<Waiters> waiters;
    for (const Path::State state : {Path::State::kGathering, Path::State::kAtBarrier}) {
      for (const auto& warp : block.warps) warp->list_waiters(state, waiters);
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
    }
    throw Stopped{stop};
  }

  Grid& grid_;
  uint64_t next_review_;
  std::vector<std::unique_ptr<Block>> blocks_;
  std::vector<Block*> resident_;
  std::vector<Block*> vacant_;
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
