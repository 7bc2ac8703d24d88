#pragma once

#include <string>

#include "simulator/checks/finding_log.h"
#include "simulator/machine/observer.h"

namespace warpschool::checks {

using results::Finding;
using results::FindingKind;

// An observer that reports findings.
class Check : public machine::Observer {
 public:
  explicit Check(FindingLog& log) : log_(log) {}

  void on_launch_begin(const machine::LaunchContext& launch) override { launch_ = &launch; }

 protected:
  const machine::LaunchContext& launch() const { return *launch_; }
  void report(Stage stage, Finding finding) const { log_.add(stage, std::move(finding)); }
  void report(Stage stage, std::vector<Finding> findings) const {
    for (Finding& finding : findings) report(stage, std::move(finding));
  }

 private:
  FindingLog& log_;
  const machine::LaunchContext* launch_ = nullptr;
};

// An error at that place, charged to `lanes`, of which the lowest is named as the first.
Finding finding_at(const machine::LaunchContext& launch, FindingKind kind,
                   const machine::Place& place, machine::LaneMask lanes);

// "block 39, thread 16"
std::string who(const Finding& finding);

// "load", "store" or "atomic"; with `direction`, "load from", "store to" or "atomic on".
std::string verb_of(machine::AccessKind kind, bool direction = false);

// One character a lane: "[########........    ...]". Lanes in neither mask are blank.
std::string picture_of(machine::LaneMask hashes, machine::LaneMask dots);

}  // namespace warpschool::checks
