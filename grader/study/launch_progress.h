#pragma once

#include <chrono>

#include "report/progress_bar.h"
#include "simulator/machine/launch.h"

namespace warpschool::study {

// Shows on a terminal how far the simulator has come, once a program has run for a while.
class LaunchProgress {
 public:
  void show(const machine::Progress& progress);
  // The program goes on now, and may print.
  void end_launch();

 private:
  using Clock = std::chrono::steady_clock;

  report::TrailingProgressBar bar_;
  const Clock::time_point start_ = Clock::now();
  Clock::time_point last_drawn_;
  uint64_t launches_ended_ = 0;
};

}  // namespace warpschool::study
