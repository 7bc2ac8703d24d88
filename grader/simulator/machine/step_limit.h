#pragma once

#include "simulator/machine/loop_watch.h"
#include "simulator/machine/scheduler.h"

namespace warpschool::machine {

// Ends a launch at its limit, unless it is getting somewhere, and tells how far it has come.
class StepLimit final : public Supervisor {
 public:
  StepLimit(const Grid& grid, ProgressListener listener);

  uint64_t review(const Warp& warp, const Standing& standing) override;

 private:
  void watch_loops(uint64_t now, const Standing& standing);
  bool allows_more(uint64_t now, const Standing& standing) const;
  [[noreturn]] void stop(const Warp& warp, const Standing& standing) const;

  const Grid& grid_;
  ProgressListener listener_;
  uint64_t limit_;
  uint64_t next_verdict_;

  // These start again whenever a block finishes, so that no block's fate depends on another's.
  uint64_t watched_since_ = 0;
  uint64_t last_look_ = 0;
  uint64_t last_hope_ = 0;     // When a loop was new, or nearer to its end than ever.
  uint64_t last_advance_ = 0;  // When it was so for the second time in a row.
  std::optional<LoopWatch> loops_;
};

}  // namespace warpschool::machine
