// How long a student waits for a verdict from the simulator, against a bare `nvcc -c` of the same
// file. The two alternate, so that a busy machine slows both. The lesson's plugin is already built.

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "course/course.h"
#include "course/solution.h"
#include "execution/sandbox/process.h"
#include "execution/toolchain/toolkit.h"
#include "support/errors.h"
#include "testing/paths.h"

namespace warpschool {
namespace {

constexpr int kRounds = 9;

double seconds_of(std::vector<std::string> argv, const fs::path& folder) {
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
  if (!ending.succeeded() && ending.out.find("\"code_passed\":true") == std::string::npos) {
    throw support::ToolError(command.argv[0] + " failed:\n" + ending.out + ending.err);
  }
  return taken.count();
}

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

void feedback(benchmark::State& state, const std::string& name) {
  const course::Lesson lesson = course::Course(testing::source_dir()).lesson(name);
  const std::string solution = course::load_solution(lesson)->kernel.plain();
  const support::ScratchFolder folder;
  const std::vector<std::string> compile{toolchain::find_toolkit(folder.path()).nvcc, "-c",
                                         "kernel.cu", "-I", lesson.paths.include_dir()};
  const std::vector<std::string> check{testing::grader_program(),
                                       "check",
                                       name,
                                       "--file",
                                       "kernel.cu",
                                       "--backend",
                                       "sim",
                                       "--json",
                                       "--course",
                                       testing::source_dir()};
  support::write_file(folder.path() / "kernel.cu", solution);
  seconds_of(check, folder.path());

  std::vector<double> bare;
  std::vector<double> edited;
  std::vector<double> unchanged;
  while (state.KeepRunning()) {
    support::write_file(folder.path() / "kernel.cu",
                        fmt::format("{}// Edit {}.\n", solution, bare.size()));
    bare.push_back(seconds_of(compile, folder.path()));
    edited.push_back(seconds_of(check, folder.path()));
    unchanged.push_back(seconds_of(check, folder.path()));
    state.SetIterationTime(edited.back());
  }
  state.counters["nvcc_ms"] = 1000 * median_of(bare);
  state.counters["edited/nvcc"] = median_of(edited) / median_of(bare);
  state.counters["unchanged/nvcc"] = median_of(unchanged) / median_of(bare);
}

BENCHMARK_CAPTURE(feedback, fill, "01")
    ->Iterations(kRounds)
    ->UseManualTime()
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(feedback, vector_add, "02")
    ->Iterations(kRounds)
    ->UseManualTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace warpschool
