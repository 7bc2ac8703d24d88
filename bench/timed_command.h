#pragma once

#include <algorithm>
#include <chrono>
#include <string>
#include <vector>

#include "execution/sandbox/process.h"
#include "support/errors.h"

namespace warpschool {

// In seconds.
struct Times {
  std::vector<double> wall;
  std::vector<double> cpu;
};

enum class Code : uint8_t { kPasses, kFails };

// Runs a compiler or a `check --json` in the folder, which also holds the grader's state and cache.
inline void time_command(std::vector<std::string> argv, const fs::path& folder, Times& times,
                         Code code = Code::kPasses) {
  sandbox::Command command{.argv = std::move(argv),
                           .environment = sandbox::inherited_environment(),
                           .folder = folder,
                           .policy = {.confined = false}};
  command.environment["GRADER_STATE_DIR"] = folder;
  command.environment.erase("GRADER_CACHE_DIR");
  const auto start = std::chrono::steady_clock::now();
  const sandbox::Ending ending = sandbox::run(command);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  // The answers are not filled in, so only the code passes.
  const auto says = [&](const char* text) { return ending.out.find(text) != std::string::npos; };
  const bool passed = ending.succeeded() || says(R"("code_passed":true)");
  if (code == Code::kPasses ? !passed : passed || !says(R"("status":"failed")")) {
    throw support::ToolError(command.argv[0] + " did not end as expected:\n" + ending.out +
                             ending.err);
  }
  times.wall.push_back(taken.count());
  times.cpu.push_back(std::chrono::duration<double>(ending.cpu_time).count());
}

inline double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace warpschool
