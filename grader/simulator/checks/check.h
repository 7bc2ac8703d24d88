#pragma once

#include "results/index.h"
#include "results/say.h"
#include "simulator/checks/finding_log.h"
#include "simulator/machine/observer.h"

namespace warpschool::machine {
results::Phrase phrase_of(AccessKind kind);
}

namespace warpschool::checks {

using results::Finding;
using results::FindingKind;
using results::Phrase;
using results::say;

// An observer that reports findings.
class Check : public machine::Observer {
 public:
  explicit Check(FindingLog& log) : log_(log) {}

  void on_launch_begin(const machine::LaunchContext& launch) override { launch_ = &launch; }

 protected:
  const machine::LaunchContext& launch() const { return *launch_; }
  // For a finding's first occurrence, which then decides its place among those of its stage.
  Finding timed(Finding finding) const {
    log_.note_occurrence(finding);
    return finding;
  }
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

// A block or a thread of this launch, from its number in the grid or in its block.
results::Index block_at(const machine::LaunchContext& launch, uint64_t number);
results::Index thread_at(const machine::LaunchContext& launch, uint64_t number);

// The finding's first block and thread.
Phrase who(const machine::LaunchContext& launch, const Finding& finding);
Phrase first_by(const machine::LaunchContext& launch, const Finding& finding,
                const Phrase& element = {});

// A picture of a warp. A lane in both masks is bad, and one in neither is blank.
Phrase picture_of(machine::LaneMask good, machine::LaneMask bad);

}  // namespace warpschool::checks
