#pragma once

#include "execution/sessions/worker.h"
#include "grading/simulation.h"

namespace warpschool::grading {

// The unoptimised cases have a session of their own, so they can run beside the others, in another
// worker. The other cases cannot be split up: code may keep state from each to the next.
class UnoptimisedAhead {
 public:
  static bool is_of_use(const SimulationRequest& request);

  // Make it before any session, whose descriptors the worker would keep open.
  explicit UnoptimisedAhead(const SimulationRequest& request);

  // Waits for them. Whatever has gone wrong is found again, and reported, by a run in order.
  bool have_all_passed();

 private:
  support::ScratchFolder scratch_;  // The worker's, which cannot clear up once it is killed.
  sessions::Worker worker_;
};

}  // namespace warpschool::grading
