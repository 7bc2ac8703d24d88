#pragma once

#include <deque>
#include <vector>

#include "simulator/checks/access_shape.h"
#include "simulator/checks/buffer.h"
#include "simulator/checks/thread_set.h"

namespace warpschool::checks {

// The accesses of one line that left their buffer. The first of them decides the message.
struct Overrun {
  Finding finding;
  Buffer buffer;
  machine::Region region;
  machine::AccessStyle style;
  machine::Place first;
  AccessShape shape;
  ThreadSet threads;
  // Of the first buffer and direction alone.
  uint64_t bytes = 0;
  int64_t lowest_index = 0;
  int64_t highest_index = 0;
  // Of the first block alone.
  BlockThreads inside;
  BlockThreads outside;
  std::vector<Phrase> others;  // "load from `y`"
};

// out-of-bounds, in every state space.
class BoundsCheck final : public Check {
 public:
  using Check::Check;

  bool watches_accesses() const override { return true; }
  void on_launch_begin(const machine::LaunchContext& launch) override;
  void on_access(const machine::MemoryAccess& access) override;
  void on_load_series(const machine::MemoryAccess& first,
                      const machine::Series& /*series*/) override {
    on_access(first);
  }
  void on_fault(const machine::MemoryAccess& access, machine::Fault fault) override;
  void on_launch_end(std::span<const machine::Tally> tallies) override;

 private:
  struct Line {
    BlockThreads inside;  // In the latest block, for the picture should it go on to fail.
    Overrun* overrun = nullptr;
  };

  Overrun& overrun_at(const machine::MemoryAccess& access);

  std::vector<Line> lines_;  // By site.
  std::deque<Overrun> overruns_;
};

}  // namespace warpschool::checks
