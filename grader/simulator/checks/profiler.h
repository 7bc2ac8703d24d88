#pragma once

#include <array>
#include <memory>
#include <vector>

#include "results/execution.h"
#include "simulator/checks/request_cost.h"
#include "simulator/machine/observer.h"

namespace warpschool::checks {

// Counts what a launch does, in all and for each source line.
class Profiler final : public machine::Observer {
 public:
  bool watches_accesses() const override { return true; }
  void on_launch_begin(const machine::LaunchContext& launch) override;
  void on_access(const machine::MemoryAccess& access) override;
  void on_load_series(const machine::MemoryAccess& first, const machine::Series& series) override;
  void on_bulk_access(const machine::BulkAccess& access) override;
  void on_fault(const machine::MemoryAccess& access, machine::Fault fault) override;
  void on_launch_end(std::span<const machine::Tally> tallies) override;

  // Before the launch ends: what another thread's profiler has counted of later blocks.
  void take_over(Profiler& other);
  // Of the launch that has just ended.
  results::Launch take_launch() { return std::move(result_); }

 private:
  // The first request of a line that had the highest cost.
  struct Costliest {
    uint32_t cost = 0;
    std::pair<uint64_t, uint64_t> when;  // Rises in the order of a run on one thread.
    std::unique_ptr<results::WarpAccess> drawing;
  };
  struct Line {
    results::Counters counters;
    results::InstructionCounts instructions;
    std::array<Costliest, 4> costliest;  // By space and direction.
  };

  void keep(const machine::MemoryAccess& access, uint32_t cost);
  [[gnu::noinline]] void replace(Costliest& costliest, const machine::MemoryAccess& access,
                                 uint32_t cost);
  results::WarpAccess drawing_of(const machine::MemoryAccess& access, uint32_t cost) const;

  const machine::LaunchContext* launch_ = nullptr;
  std::vector<Line> lines_;  // By site.
  RequestCosts costs_;
  uint64_t drawings_ = 0;
  results::Launch result_;
};

}  // namespace warpschool::checks
