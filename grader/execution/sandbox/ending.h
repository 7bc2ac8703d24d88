#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace warpschool::sandbox {

enum class Cause : uint8_t {
  kExited,
  kSignalled,
  kStopped,  // By Process::stop.
  kWallTime,
  kCpuTime,
  kMemory,
  kTasks,
  kFileSize,
  kScratchSize,
  kOutput,
  kNewProcess,  // It tried what the policy forbids.
  kNetwork,
};

// How a child ended.
struct Ending {
  Cause cause = Cause::kExited;
  int code = 0;        // The exit code, or the signal.
  uint64_t limit = 0;  // The limit that it passed: milliseconds, bytes or tasks.
  std::chrono::milliseconds cpu_time{0};
  std::string out;  // What was captured, up to the limit.
  std::string err;

  bool succeeded() const { return cause == Cause::kExited && code == 0; }
  bool timed_out() const { return cause == Cause::kWallTime || cause == Cause::kCpuTime; }
};

// Completes "the program ...": "exited with code 3", "used more than 512 MiB of memory".
std::string describe(const Ending& ending);

}  // namespace warpschool::sandbox
