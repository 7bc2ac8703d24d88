#pragma once

#include <map>

#include "simulator/checks/buffer.h"
#include "simulator/checks/line_findings.h"

namespace warpschool::checks {

// uninitialized-read: an undefined value that mattered, reported at the line that it came from.
class UndefinedCheck final : public Check {
 public:
  using Check::Check;

  void on_undefined_load(const machine::MemoryAccess& access) override;
  bool takes_for_padding(const machine::MemoryAccess& access, machine::LaneMask lanes,
                         uint32_t offset, uint32_t size) const override;
  bool takes_for_numbers(const machine::MemoryAccess& access, uint32_t size) const override;
  void on_load_before_copy(const machine::MemoryAccess& access) override;
  void on_undefined_use(const machine::Place& place, machine::LaneMask lanes,
                        machine::Origin origin, machine::Use use) override;
  void on_launch_end(std::span<const machine::Tally> tallies) override;

 private:
  Finding explain(const machine::Place& place, machine::LaneMask lanes, machine::Origin origin,
                  machine::Use use) const;

  // What to say should a value from that line come to matter.
  std::map<machine::Site, Finding> suspects_;
  LineFindings findings_;
  LineFindings shuffles_;
  LineFindings early_loads_;
};

}  // namespace warpschool::checks
