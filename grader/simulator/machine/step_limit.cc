#include "simulator/machine/step_limit.h"

#include <algorithm>
#include <utility>

#include "simulator/machine/instructions/memory_barrier.h"

namespace warpschool::machine {
namespace {

// A launch whose blocks keep finishing is no endless loop, and may take this many times the limit.
constexpr double kAllowanceForSteadyProgress = 4;
constexpr uint64_t kLooksWithinLimit = 8;
constexpr uint64_t kStepsBetweenReports = uint64_t{1} << 22;

}  // namespace

StepLimit::StepLimit(const Grid& grid, ProgressListener listener)
    : grid_(grid),
      listener_(std::move(listener)),
      limit_(grid.request.instruction_limit),
      next_verdict_(limit_) {}

uint64_t StepLimit::review(const Warp& warp, const Standing& standing) {
  const uint64_t now = grid_.now(warp.block);
  if (listener_) listener_({grid_.request, standing.finished, now});
  if (watched_since_ != standing.last_finish) {
    watched_since_ = last_look_ = last_hope_ = standing.last_finish;
    last_advance_ = 0;
    loops_.reset();
  }
  const uint64_t interval = limit_ / kLooksWithinLimit;
  const bool looks = now - last_look_ > interval;
  if (looks) watch_loops(now, standing);

  const uint64_t next = std::min(last_look_ + interval, now + kStepsBetweenReports);
  if (grid_.request.is_patient) {
    if (looks && now - watched_since_ > limit_ && now - last_hope_ > limit_ / 2)
      stop(warp, standing);
    return next;
  }
  if (now > next_verdict_) {
    if (!allows_more(now, standing)) stop(warp, standing);
    next_verdict_ = now + interval;
  }
  return std::min(next, next_verdict_);
}

void StepLimit::watch_loops(uint64_t now, const Standing& standing) {
  const uint64_t steps = now - std::exchange(last_look_, now);
  if (!loops_) {
    loops_.emplace(grid_);
    return;
  }
  const LoopWatch::Trend trend = loops_->look(standing.clusters, steps);
  if (trend != LoopWatch::Trend::kNoNearer) last_hope_ = now;
  if (trend == LoopWatch::Trend::kSteadilyNearer) last_advance_ = now;
}

bool StepLimit::allows_more(uint64_t now, const Standing& standing) const {
  const double share_done =
      static_cast<double>(standing.finished) / static_cast<double>(grid_.request.grid.volume());
  const double allowed = share_done * kAllowanceForSteadyProgress * static_cast<double>(limit_);
  return standing.last_finish > now - limit_ / 4 && static_cast<double>(now) <= allowed;
}

// Blames the outermost loop that has gone round lately.
void StepLimit::stop(const Warp& warp, const Standing& standing) const {
  const uint64_t lately = grid_.now(warp.block) - limit_ / 4;
  Stop stop{Stop::Cause::kTooLong, warp.place, warp.running != 0 ? warp.running : warp.present};
  const Instruction* outermost = nullptr;
  for (const Tally& tally : grid_.tallies()) {
    if (tally.last_looped <= lately) continue;
    if (outermost && tally.instruction->rank < outermost->rank) continue;
    outermost = tally.instruction;
    stop.place.site = tally.site;
  }
  if (standing.last_finish > lately) throw Stopped{stop};
  if (last_advance_ > lately) {
    stop.cause = Stop::Cause::kLongLoop;
  } else {
    stop.cause = warp.polled_this_turn ? Stop::Cause::kEndlessWait : Stop::Cause::kEndlessLoop;
    blame_memory_barrier(warp.block.cluster, lately, stop);
  }
  throw Stopped{stop};
}

}  // namespace warpschool::machine
