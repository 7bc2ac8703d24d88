#pragma once

#include "simulator/checks/line_findings.h"

namespace warpschool::checks {

// The machine calls an access that is also outside its buffer an overrun, but a GPU still faults.
machine::LaneMask misaligned_lanes(const machine::MemoryAccess& access, machine::Fault fault);

// misaligned: an access whose address is no multiple of its width.
class AlignmentCheck final : public Check {
 public:
  using Check::Check;

  void on_fault(const machine::MemoryAccess& access, machine::Fault fault) override;
  void on_launch_end(std::span<const machine::Tally> tallies) override;

 private:
  LineFindings findings_;
};

}  // namespace warpschool::checks
