// A whole `grader run`, with every check on and a warm compile cache: against Oclgrind with its
// checks on, against a plain loop, on all cores against one, in memory, and as the work grows. The
// workloads are in simulator/.
#include <benchmark/benchmark.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

#include "results/json.h"
#include "support/cores.h"
#include "support/files.h"
#include "testing/paths.h"

namespace warpschool {
namespace {

using Words = std::vector<std::string>;

constexpr size_t kSamples = 7;
constexpr double kMegabyte = 1e6;

struct Cost {
  double seconds = 0;
  double peak_bytes = 0;  // Resident, in the largest of its processes.
};

[[noreturn]] void become(Words command) {
  std::vector<char*> argv;
  for (std::string& word : command) argv.push_back(word.data());
  argv.push_back(nullptr);
  setenv("GRADER_CACHE_DIR", testing::shared_cache_dir().c_str(), 1);
  dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
  if (chdir((testing::source_dir() / "bench/simulator").c_str()) == 0) execvp(argv[0], argv.data());
  _exit(127);
}

Cost cost_of(const Words& command) {
  const auto start = std::chrono::steady_clock::now();
  const pid_t child = fork();
  if (child == 0) become(command);
  int status = 0;
  rusage usage{};
  if (wait4(child, &status, 0, &usage) != child || status != 0) {
    throw std::runtime_error(command.front() + " failed, or is not installed");
  }
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  return {elapsed.count(), static_cast<double>(usage.ru_maxrss) * 1024};
}

Words grader_run(const std::string& workload, const Words& options = {}) {
  Words command{testing::grader_program(), "run", workload + ".cu"};
  command.insert(command.end(), options.begin(), options.end());
  return command;
}

// The median, after one run that fills the cache.
Cost warm_cost_of(const Words& command) {
  cost_of(command);
  std::vector<Cost> costs(kSamples);
  std::ranges::generate(costs, [&] { return cost_of(command); });
  std::ranges::sort(costs, {}, &Cost::seconds);
  return costs[kSamples / 2];
}

Words on_one_core(Words command) {
  command.insert(command.end(), {"--jobs", "1"});
  return command;
}

double device_bytes(const std::string& workload, Words options) {
  const support::ScratchFolder scratch;
  const fs::path report = scratch.path() / "report.json";
  options.insert(options.end(), {"--report", report});
  cost_of(grader_run(workload, options));
  double bytes = 0;
  for (const auto& call : results::execution_from_json(support::read_file(report)).calls) {
    if (call.name == "cudaMalloc") bytes += static_cast<double>(call.bytes);
  }
  return bytes;
}

// `measure` sets the counters, and returns the time of our own run.
template <typename Measure>
void measure_once(benchmark::State& state, const Measure& measure) {
  while (state.KeepRunning()) {
    try {
      state.SetIterationTime(measure());
    } catch (const std::runtime_error& error) {
      state.SkipWithError(error.what());
    }
  }
}

void against_oclgrind(benchmark::State& state, const std::string& workload) {
  measure_once(state, [&] {
    const double ours = warm_cost_of(grader_run(workload)).seconds;
    const double theirs =
        cost_of({"oclgrind-kernel", "--data-races", "--uninitialized", workload + ".sim"}).seconds;
    state.counters["oclgrind_s"] = theirs;
    state.counters["times_faster"] = theirs / ours;
    state.counters["on_one_core"] =
        theirs / warm_cost_of(on_one_core(grader_run(workload))).seconds;
    return ours;
  });
}

void against_plain_loop(benchmark::State& state) {
  measure_once(state, [&] {
    const support::ScratchFolder scratch;
    const fs::path program = scratch.path() / "plain_matmul";
    cost_of({"g++", "-O2", "-fno-tree-vectorize", "plain_matmul.cc", "-o", program});
    const double plain = warm_cost_of({program}).seconds;
    const Words command = grader_run("matmul", {"-DSIDE=512"});
    const double ours = warm_cost_of(command).seconds;
    state.counters["plain_ms"] = plain * 1000;
    state.counters["times_longer"] = ours / plain;
    state.counters["on_one_core"] = warm_cost_of(on_one_core(command)).seconds / plain;
    return ours;
  });
}

// `without_start` leaves out what a run of the smallest size takes, which no core can share.
void all_cores_against_one(benchmark::State& state, const std::string& size) {
  measure_once(state, [&] {
    const double start = warm_cost_of(grader_run("matmul", {"-DSIDE=16"})).seconds;
    const Words command = grader_run("matmul", {size});
    const double one = warm_cost_of(on_one_core(command)).seconds;
    const double all = warm_cost_of(command).seconds;
    state.counters["cores"] = support::usable_cores();
    state.counters["times_faster"] = one / all;
    state.counters["without_start"] = (one - start) / (all - start);
    return all;
  });
}

void against_plain_loads(benchmark::State& state, const std::string& staging) {
  measure_once(state, [&] {
    const auto seconds = [](const std::string& way) {
      return warm_cost_of(on_one_core(grader_run("staged_matmul", {way}))).seconds;
    };
    const double staged = seconds(staging);
    state.counters["times_longer"] = staged / seconds("-DSTAGING=0");
    return staged;
  });
}

void peak_memory(benchmark::State& state, const std::string& workload, const Words& options) {
  measure_once(state, [&] {
    const double device = device_bytes(workload, options);
    const Cost cost = cost_of(grader_run(workload, options));
    state.counters["device_MB"] = device / kMegabyte;
    state.counters["peak_MB"] = cost.peak_bytes / kMegabyte;
    state.counters["target_MB"] = 8 * device / kMegabyte + 100;
    return cost.seconds;
  });
}

void ten_times_the_elements(benchmark::State& state) {
  measure_once(state, [&] {
    const double small = warm_cost_of(grader_run("add")).seconds;
    const double large = warm_cost_of(grader_run("add", {"-DSCALE=10"})).seconds;
    state.counters["times_longer"] = large / small;
    return large;
  });
}

// The parameter's type has different names in different releases of Google Benchmark.
constexpr auto kOnce = [](auto* benchmark) {
  benchmark->Iterations(1)->UseManualTime()->Unit(benchmark::kMillisecond);
};

BENCHMARK_CAPTURE(against_oclgrind, add, "add")->Apply(kOnce);
BENCHMARK_CAPTURE(against_oclgrind, matmul, "matmul")->Apply(kOnce);
BENCHMARK(against_plain_loop)->Apply(kOnce);
BENCHMARK_CAPTURE(all_cores_against_one, 512, "-DSIDE=512")->Apply(kOnce);
BENCHMARK_CAPTURE(all_cores_against_one, 1024, "-DSIDE=1024")->Apply(kOnce);
BENCHMARK_CAPTURE(against_plain_loads, pipeline, "-DSTAGING=1")->Apply(kOnce);
BENCHMARK_CAPTURE(against_plain_loads, barrier, "-DSTAGING=2")->Apply(kOnce);
BENCHMARK_CAPTURE(peak_memory, add, "add", {})->Apply(kOnce);
BENCHMARK_CAPTURE(peak_memory, add_ten_times, "add", {"-DSCALE=10"})->Apply(kOnce);
BENCHMARK_CAPTURE(peak_memory, matmul, "matmul", {"-DSIDE=512"})->Apply(kOnce);
BENCHMARK_CAPTURE(peak_memory, in_place, "in_place", {})->Apply(kOnce);
BENCHMARK_CAPTURE(peak_memory, in_place_on_one_core, "in_place", {"--jobs", "1"})->Apply(kOnce);
BENCHMARK(ten_times_the_elements)->Apply(kOnce);

}  // namespace
}  // namespace warpschool
