#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstddef>
#include <functional>
#include <string>

#include "support/descriptor.h"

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

// The same in two steps, so that the caller can do other work between them. The worker's memory is
// watched only during `finish`, and a worker that is not finished is killed.
class Worker {
 public:
  explicit Worker(const std::function<std::string()>& work, const WorkerLimits& limits = {});
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  std::string finish();

 private:
  int reap();

  WorkerLimits limits_;
  support::Descriptor from_worker_;
  pid_t process_ = 0;
};

}  // namespace warpschool::sessions
