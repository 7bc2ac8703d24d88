#pragma once

#include "simulator/checks/buffer.h"
#include "simulator/checks/thread_set.h"

namespace warpschool::checks {

// Two accesses to the same bytes, one of them a write, that nothing orders.
struct Race {
  struct Side {
    machine::AccessKind kind = machine::AccessKind::kLoad;
    machine::Site site = machine::kNoSite;
    uint64_t block = 0;
    unsigned thread = 0;
  };

  Side earlier;  // In the simulator's order, which is one of many.
  Side later;
  bool same_value = false;  // Every thread involved writes what is there already.
  bool is_volatile = false;
  Buffer buffer;
  int64_t index = 0;
  ThreadSet threads;  // On the later side.
  // One line both reads an element and has two threads write it.
  bool lost_update = false;
};

Finding explain(const machine::LaunchContext& launch, const Race& race);

}  // namespace warpschool::checks
