// How long a student waits for a verdict from the simulator, against a bare `nvcc -c` of the same
// file. The two alternate, so that a busy machine slows both. Each lesson has been checked before.
// The benchmarks named failing/ set a check that explains a wrong value against one that passes.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <map>

#include "course/course.h"
#include "course/solution.h"
#include "execution/toolchain/toolkit.h"
#include "simulator/target/target.h"
#include "support/errors.h"
#include "support/text.h"
#include "testing/paths.h"
#include "timed_command.h"

namespace warpschool {
namespace {

constexpr int kRounds = 3;
constexpr int kUnchangedRounds = 2;

std::vector<double> lesson_ratios;
std::vector<double> lesson_cpu_ratios;
std::map<std::string, std::vector<double>> failing_ratios;  // By counter, then by filling.

// One cache for all lessons, as a student has.
const fs::path& folder() {
  static const support::ScratchFolder scratch;
  return scratch.path();
}

bool holds_statements(const course::Span& span) {
  return span.editable() && span.text.find(';') != std::string::npos;
}

// The first blank in device code, or else the first with statements in host code.
const course::Span& span_to_edit(const course::MarkedSource& kernel) {
  bool in_device_code = false;
  for (const course::Span& span : kernel.spans) {
    if (span.editable() && in_device_code) return span;
    for (const std::string& line : support::split_lines(span.text)) {
      if (line.find_first_of(" /#") == 0 || line.find('(') == std::string::npos) continue;
      in_device_code = line.starts_with("__global__") || line.starts_with("__device__");
    }
  }
  const auto found = std::ranges::find_if(kernel.spans, holds_statements);
  if (found == kernel.spans.end()) throw support::ToolError("the lesson has no blank to edit");
  return *found;
}

// The solution with other tokens and another number of lines, for each `count`.
std::string edited(const course::MarkedSource& kernel, size_t count) {
  const course::Span& span = span_to_edit(kernel);
  const std::string text = holds_statements(span)
                               ? std::string(count, ';') + span.text
                               : std::string(count, '(') + span.text + std::string(count, ')');
  return kernel.filled({{span.name, std::string(count, '\n') + text}}).plain();
}

std::vector<std::string> check_command(const std::string& id) {
  return {testing::grader_program(),
          "check",
          id,
          "--file=kernel.cu",
          "--backend=sim",
          "--json",
          "--course=" + testing::source_dir().string()};
}

void feedback(benchmark::State& state, const std::string& id) {
  const course::Lesson lesson = course::Course(testing::source_dir()).lesson(id);
  const course::MarkedSource kernel =
      course::load_solution(lesson).value_or(course::Solution()).kernel;
  // A bare -arch=sm_90a would also compile for sm_90, which has no wgmma.
  const std::string arch(lesson.arch->version());
  const std::vector<std::string> compile{toolchain::find_toolkit(folder() / "cache").nvcc,
                                         "-c",
                                         "-gencode=arch=compute_" + arch + ",code=sm_" + arch,
                                         "kernel.cu",
                                         "-I",
                                         lesson.paths.include_dir()};
  const std::vector<std::string> check = check_command(id);
  Times first;
  Times bare;
  Times after_edit;
  Times unchanged;
  support::write_file(folder() / "kernel.cu", kernel.plain());
  time_command(check, folder(), first);
  while (state.KeepRunning()) {
    support::write_file(folder() / "kernel.cu", edited(kernel, bare.wall.size() + 1));
    time_command(compile, folder(), bare);
    time_command(check, folder(), after_edit);
    state.SetIterationTime(after_edit.wall.back());
  }
  time_command(check, folder(), unchanged);

  const double nvcc = median_of(bare.wall);
  state.counters["nvcc_s"] = nvcc;
  state.counters["first"] = first.wall[0] / nvcc;
  state.counters["unchanged"] = unchanged.wall[0] / nvcc;
  state.counters["edited"] = lesson_ratios.emplace_back(median_of(after_edit.wall) / nvcc);
  state.counters["edited_cpu"] =
      lesson_cpu_ratios.emplace_back(median_of(after_edit.cpu) / median_of(bare.cpu));
}

void summary(benchmark::State& state) {
  while (state.KeepRunning()) continue;
  if (lesson_ratios.empty()) return;
  state.counters["median"] = median_of(lesson_ratios);
  state.counters["worst"] = std::ranges::max(lesson_ratios);
  state.counters["median_cpu"] = median_of(lesson_cpu_ratios);
  state.counters["worst_cpu"] = std::ranges::max(lesson_cpu_ratios);
}

// Each filling of the lesson that gives wrong values, in turns with the solution: as a new edit,
// and then unchanged, when nothing is compiled. The counters are those of the slowest filling.
void failing(benchmark::State& state, const std::string& id) {
  const course::Solution solution =
      course::load_solution(course::Course(testing::source_dir()).lesson(id))
          .value_or(course::Solution());
  const auto check = [&](const std::string& source, Code code, Times& times) {
    support::write_file(folder() / "kernel.cu", source);
    time_command(check_command(id), folder(), times, code);
  };
  Times first;
  Times after_edit;
  check(solution.kernel.plain(), Code::kPasses, first);
  check(edited(solution.kernel, kRounds + 1), Code::kPasses, after_edit);
  const auto record = [&](const std::string& counter, const std::vector<double>& failed,
                          const std::vector<double>& passed) {
    const double ratio = std::ranges::min(failed) / std::ranges::min(passed);
    failing_ratios[counter].push_back(ratio);
    const bool is_worst = ratio > state.counters[counter].value;
    if (is_worst) state.counters[counter] = ratio;
    return is_worst;
  };
  while (state.KeepRunning()) {
    for (const course::Variation& wrong : solution.wrong) {
      if (wrong.kind != results::FindingKind::kWrongResult) continue;
      const std::string source = wrong.applied_to(solution.kernel);
      Times edit;
      Times passed;
      Times failed;
      check(source, Code::kFails, edit);
      for (int round = 0; round < kUnchangedRounds; ++round) {
        check(solution.kernel.plain(), Code::kPasses, passed);
        check(source, Code::kFails, failed);
      }
      record("edited", edit.wall, after_edit.wall);
      record("unchanged_cpu", failed.cpu, passed.cpu);
      if (record("unchanged", failed.wall, passed.wall)) state.SetLabel(wrong.name);
    }
  }
}

void failing_summary(benchmark::State& state) {
  while (state.KeepRunning()) continue;
  for (const auto& [counter, ratios] : failing_ratios) {
    state.counters[counter + "_median"] = median_of(ratios);
    state.counters[counter + "_worst"] = std::ranges::max(ratios);
  }
}

}  // namespace
}  // namespace warpschool

int main(int argc, char** argv) {
  using namespace warpschool;
  benchmark::Initialize(&argc, argv);
  const course::Course course(testing::source_dir());
  for (const std::string& id : course.required_ids()) {
    benchmark::RegisterBenchmark(id.c_str(), feedback, id)
        ->Iterations(kRounds)
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond);
  }
  benchmark::RegisterBenchmark("summary", summary)->Iterations(1);
  for (const std::string& id : course.required_ids())
    benchmark::RegisterBenchmark(("failing/" + id).c_str(), failing, id)->Iterations(1);
  benchmark::RegisterBenchmark("failing/summary", failing_summary)->Iterations(1);
  benchmark::RunSpecifiedBenchmarks();
}
