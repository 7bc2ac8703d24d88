#pragma once

#include <array>
#include <optional>
#include <vector>

#include "results/execution.h"
#include "simulator/machine/observer.h"

namespace warpschool::checks {

// Counts what a launch does, in all and for each source line.
class Profiler final : public machine::Observer {
 public:
  bool watches_accesses() const override { return true; }
  void on_launch_begin(const machine::LaunchContext& launch) override;
  void on_access(const machine::MemoryAccess& access) override;
  void on_bulk_access(const machine::BulkAccess& access) override;
  void on_fault(const machine::MemoryAccess& access, machine::Fault fault) override;
  void on_launch_end(std::span<const machine::Tally> tallies) override;

  // Of the launch that has just ended.
  results::Launch take_launch() { return std::move(result_); }

 private:
  struct Line {
    results::Counters counters;
    results::InstructionCounts instructions;
    std::array<uint32_t, 4> highest_costs{};  // By space and direction.
    std::vector<results::WarpAccess> costliest;
  };

  void keep(const machine::MemoryAccess& access, uint32_t cost);
  void record(const machine::MemoryAccess& access, uint32_t cost);
  results::WarpAccess drawing_of(const machine::MemoryAccess& access, uint32_t cost) const;

  const machine::LaunchContext* launch_ = nullptr;
  std::vector<Line> lines_;  // By site.
  // For each warp of the first block, then of the last.
  std::array<uint32_t, size_t{2} * machine::kMaxWarps> recorded_{};
  std::optional<uint64_t> last_recorded_request_;
  results::Launch result_;
};

}  // namespace warpschool::checks
