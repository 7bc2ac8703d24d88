#pragma once

#include <map>

#include "simulator/checks/line_findings.h"

namespace warpschool::checks {

// barrier-divergence: threads that should meet at a barrier or a warp-wide instruction, and do not.
class DivergenceCheck final : public Check {
 public:
  using Check::Check;

  void on_split_barrier(std::span<const machine::Waiters> waiters) override;
  void on_lanes_gone(const machine::Place& place, machine::LaneMask lanes,
                     const machine::Instruction* previous) override;
  void on_deadlock(std::span<const machine::Waiters> waiters) override;
  void on_lanes_outside_mask(const machine::Place& place, machine::LaneMask lanes,
                             machine::LaneMask mask) override;
  void on_partial_warp(const machine::Place& place, machine::LaneMask lanes) override;
  void on_launch_end(std::span<const machine::Tally> tallies) override;

 private:
  Finding start_finding(const machine::Place& place, machine::LaneMask lanes) const;
  std::vector<Phrase> whereabouts(std::span<const machine::Waiters> waiters) const;

  LineFindings findings_;
  LineFindings warnings_;
  // By a barrier and the one before it.
  std::map<std::pair<const machine::Instruction*, const machine::Instruction*>, bool> later_rounds_;
};

}  // namespace warpschool::checks
