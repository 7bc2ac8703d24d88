#pragma once

#include "simulator/checks/line_findings.h"

namespace warpschool::checks {

// invalid-pointer: null, freed, read-only, or no device address at all.
class PointerCheck final : public Check {
 public:
  using Check::Check;

  void on_fault(const machine::MemoryAccess& access, machine::Fault fault) override;
  void on_launch_end(std::span<const machine::Tally> tallies) override;

 private:
  LineFindings findings_;
};

}  // namespace warpschool::checks
