#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "simulator/machine/registers.h"

// What warps and blocks remember of the work that they have started and not waited for.
namespace warpschool::machine {

// The bytes of an mbarrier's present phase.
struct Transactions {
  struct Copy {
    Operation operation = 0;
    uint64_t bytes = 0;
    Place place;
    unsigned lane = 0;
  };
  uint64_t expected = 0;
  uint64_t arrived = 0;
  Site announced_at = kNoSite;
  std::deque<Copy> under_way;
};

// A bulk copy to global memory.
struct PendingStore {
  Place place;
  Operation read = 0;  // Its write is the next operation.
  LaneMask reading = 0;
  LaneMask writing = 0;
  Lanes32 groups{};  // How many commits each lane had made before it.
};

struct PendingWgmma {
  Site site = kNoSite;
  uint16_t tag = 0;  // In the taints of its accumulators.
  uint32_t group = 0;
  uint32_t registers = 0;  // That must keep the tag until the wait; 0 once they have moved on.
  Taint result;            // What they are after it.
};

// A test of an mbarrier that found its phase unfinished.
struct FailedWait {
  Place place;
  LaneMask lanes = 0;
  Region region;
  Address address = 0;
  uint64_t step = 0;
};

struct AsyncState {
  std::optional<FailedWait> failed_wait;

  LaneMask cluster_arrived = 0;  // In the barrier's present phase.
  LaneMask cluster_cleared = 0;  // Their phase has ended, and they have not waited for it yet.

  std::vector<PendingStore> stores;
  Lanes32 store_commits{};

  std::vector<PendingWgmma> products;
  uint16_t tags = 0;
  uint32_t meetings = 0;  // With the rest of its warpgroup, that it has come to.
  uint32_t groups_committed = 0;
  uint32_t groups_complete = 0;
  uint32_t groups_awaited = 0;
};

}  // namespace warpschool::machine
