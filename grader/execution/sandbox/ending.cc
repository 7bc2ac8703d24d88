#include "execution/sandbox/ending.h"

#include <fmt/format.h>

#include <cstring>

#include "execution/sandbox/policy.h"

namespace warpschool::sandbox {
namespace {

std::string as_size(uint64_t bytes) {
  constexpr uint64_t kKibibyte = 1024;
  if (bytes % kMebibyte == 0) return fmt::format("{} MiB", bytes / kMebibyte);
  if (bytes % kKibibyte == 0) return fmt::format("{} KiB", bytes / kKibibyte);
  return fmt::format("{} bytes", bytes);
}

std::string as_time(uint64_t milliseconds) {
  return fmt::format("{:g} s", static_cast<double>(milliseconds) / 1000);
}

}  // namespace

std::string describe(const Ending& ending) {
  switch (ending.cause) {
    case Cause::kExited:
      return fmt::format("exited with code {}", ending.code);
    case Cause::kSignalled:
      return fmt::format("was ended by signal {} ({})", ending.code, ::strsignal(ending.code));
    case Cause::kStopped:
      return "was stopped";
    case Cause::kWallTime:
      return "ran for more than " + as_time(ending.limit);
    case Cause::kCpuTime:
      return fmt::format("used more than {} of processor time", as_time(ending.limit));
    case Cause::kMemory:
      return fmt::format("used more than {} of memory", as_size(ending.limit));
    case Cause::kTasks:
      return fmt::format("started more than {} processes and threads", ending.limit);
    case Cause::kFileSize:
      return "wrote a file larger than " + as_size(ending.limit);
    case Cause::kScratchSize:
      return fmt::format("wrote more than {} of files", as_size(ending.limit));
    case Cause::kOutput:
      return "printed more than " + as_size(ending.limit);
    case Cause::kNewProcess:
      return "tried to start another process, which is not allowed";
    case Cause::kNetwork:
      return "tried to open a network socket, which is not allowed";
  }
  return "ended";
}

}  // namespace warpschool::sandbox
