#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <string>

namespace warpschool::sessions {

// Zero is no limit.
struct WorkerLimits {
  size_t memory_bytes = size_t{4} << 30;  // Resident, of the worker alone.
  std::chrono::seconds cpu_time{600};     // Summed over its threads.
};

// Runs `work` in a forked process that dies with this one, and returns its result. A UsageError is
// thrown again here; any other exception, a crash or a passed limit becomes a ToolError.
// Call it while no other thread of this process holds a lock that `work` needs.
std::string run_in_worker(const std::function<std::string()>& work,
                          const WorkerLimits& limits = {});

}  // namespace warpschool::sessions
