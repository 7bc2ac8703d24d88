#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "simulator/checks/async_order.h"
#include "simulator/checks/buffer.h"
#include "simulator/checks/line_findings.h"

namespace warpschool::checks {

// A block's shared memory lasts only as long as the block. This holds each access from another
// block of the cluster to come after the owner's start and before its end, whichever ran first
// here.
class NeighbourWatch {
 public:
  struct Visit {
    machine::Place place;
    machine::LaneMask lanes = 0;
    machine::Region region;
    machine::AccessStyle style;
    Stamp stamp = 0;
    bool is_async = false;
  };

  NeighbourWatch(Ordering& ordering, AsyncOrder& async) : ordering_(ordering), async_(async) {}

  void begin_block(const machine::Place& place);
  void pass_cluster_barrier(const machine::Place& place);
  void add(const machine::LaunchContext& launch, const Visit& visit);
  // The block must have been entered.
  void end_block(const machine::LaunchContext& launch, const machine::Place& place);
  std::vector<Finding> take();

 private:
  struct Host {
    bool has_met_others = false;
    bool has_ended = false;
    // The latest, by rank, warp, line and lanes.
    std::map<std::tuple<uint32_t, uint32_t, machine::Site, machine::LaneMask>, Visit> visits;
  };

  void report_late(const machine::LaunchContext& launch, const Visit& visit,
                   machine::LaneMask lanes);

  Ordering& ordering_;
  AsyncOrder& async_;
  std::vector<Host> hosts_;  // By residence.
  LineFindings early_;
  LineFindings late_;
};

}  // namespace warpschool::checks
