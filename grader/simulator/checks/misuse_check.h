#pragma once

#include "simulator/checks/line_findings.h"

namespace warpschool::checks {

// The rules of tensor maps, bulk copies and wgmma that the machine itself finds broken.
class MisuseCheck final : public Check {
 public:
  using Check::Check;

  void on_misuse(const machine::Place& place, machine::LaneMask lanes,
                 const machine::Misuse& misuse) override;
  void on_launch_end(std::span<const machine::Tally> tallies) override;

 private:
  LineFindings errors_;
  LineFindings warnings_;
};

}  // namespace warpschool::checks
