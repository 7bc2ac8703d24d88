#pragma once

#include <optional>
#include <vector>

#include "results/execution.h"
#include "simulator/runtime/guest.h"
#include "simulator/runtime/refusal.h"

namespace warpschool::runtime {

// A finding whose line is still a stack, because looking lines up is slow.
struct HostFinding {
  results::Finding finding;
  Stack site{};
  std::optional<Stack> other_site;        // Of a race.
  CudaError error = CudaError::kSuccess;  // What a refused call returned.
  // The program may have met the error on purpose: only a warning, if it goes on to succeed.
  bool excused = false;
};

// What happened, in bounded space however long the program runs.
struct Journal {
  static constexpr size_t kMaxFindings = 200;
  static constexpr size_t kMaxLaunches = 1000;
  static constexpr size_t kMaxCalls = 10'000;

  // Counts it with an earlier one of the same kind, error and site.
  void add(HostFinding finding);
  // Those of a launch that has just ended.
  void add(std::vector<results::Finding> of_launch);
  // Past the limit, its counts are added to the latest launch of the same kernel.
  void add(results::Launch launch);
  void add(const results::RuntimeCall& call);
  // The program has looked at an error, so it has not ignored those before.
  void notice(CudaError error);

  std::vector<HostFinding> findings;
  std::vector<results::Finding> device_findings;
  std::vector<size_t> findings_before;  // For each of those, how many of `findings` came earlier.
  std::optional<HostFinding> fatal;     // What ended the program.
  std::vector<results::Launch> launches;
  std::vector<results::RuntimeCall> calls;
  uint64_t bytes_to_host = 0;
  bool gave_event_time = false;
  bool folded_launches = false;
};

}  // namespace warpschool::runtime
