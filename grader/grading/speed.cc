#include "grading/speed.h"

#include <fmt/format.h>
#include <malloc.h>

#include <algorithm>
#include <cmath>

#include "course/solution_branch.h"
#include "execution/sessions/worker.h"
#include "execution/toolchain/cublas.h"
#include "execution/toolchain/diagnostics.h"
#include "grading/code_check.h"
#include "results/say.h"

namespace warpschool::grading {
namespace {

constexpr size_t kSampledElements = 4096;
constexpr size_t kTimingMemory = size_t{16} << 30;
constexpr int kRoundsInBatch = 50;
constexpr int kMostBatches = 4;
// Both sides may err, in opposite directions, and on inputs less kind than the sampled ones.
constexpr double kToleranceFactor = 4;
constexpr const char* kTunedName = "tuned kernel";

// Timing cases fill gigabytes, and faulting fresh pages in takes longer than all the rest.
void keep_freed_memory() {
#ifdef M_MMAP_MAX
  ::mallopt(M_MMAP_MAX, 0);
  ::mallopt(M_TRIM_THRESHOLD, -1);
#endif
}

}  // namespace

std::vector<Rival> rivals_of(const course::Lesson& lesson) {
  const course::LessonPaths& paths = lesson.paths;
  std::vector<Rival> rivals;
  if (const auto solution = course::find_solution_kernel(lesson)) {
    rivals.push_back({"solution", {solution->name, solution->text}});
  }
  if (lesson.is_triton()) {
    if (const auto cuda = course::find_solution_kernel({.paths = {paths.root, paths.id}}))
      rivals.push_back({"CUDA solution", {cuda->name, cuda->text}});
  }
  const auto add_if_present = [&](const char* name, const fs::path& file) {
    if (const auto text = support::read_file_if_present(file)) {
      rivals.push_back({name, {file.lexically_relative(paths.root), *text}});
    }
  };
  add_if_present("library baseline", paths.baseline());
  if (lesson.timing && !lesson.timing->tuned.empty()) {
    add_if_present(kTunedName, paths.root / lesson.timing->tuned);
  }
  return rivals;
}

std::optional<Rival> reference_of(const course::Lesson& lesson) {
  std::vector<Rival> rivals = rivals_of(lesson);
  std::erase_if(rivals, [](const Rival& rival) {
    return results::language_of(rival.source.name) == results::Language::kTriton;
  });
  if (rivals.empty() || rivals.front().name == kTunedName) return std::nullopt;
  return std::move(rivals.front());
}

void require_card_for(const course::Lesson& lesson, const gpu::Card& card) {
  if (!lesson.arch->runs_on(card.capability)) {
    throw gpu::CardUnavailable(fmt::format("the {} is sm_{}, and this lesson needs {}", card.name,
                                           card.capability, lesson.arch->name));
  }
  if (card.capability < lesson.min_compute_capability) {
    throw gpu::CardUnavailable(fmt::format("the {} is sm_{}, and this lesson needs sm_{}",
                                           card.name, card.capability,
                                           lesson.min_compute_capability));
  }
}

toolchain::Compilation compile_for_card(const toolchain::Toolchain& toolchain,
                                        const course::Lesson& lesson, const gpu::Card& card,
                                        const toolchain::Source& source,
                                        std::optional<int> max_registers) {
  require_card_for(lesson, card);
  toolchain::CodeOptions options = code_options(lesson);
  options.gpu = card.capability;
  options.max_registers = max_registers;
  return toolchain.library({source.name, gpu::with_error_probe(source.text)}, options);
}

fs::path library_for_card(const toolchain::Compiled& compiled, const gpu::Card& card) {
  if (compiled.succeeded()) return compiled.file;
  const auto error = std::ranges::find_if(compiled.findings, &results::Finding::is_error);
  throw gpu::CardUnavailable(fmt::format(
      "nvcc cannot compile for the {} (sm_{}){}", card.name, card.capability,
      error == compiled.findings.end()
          ? ""
          : fmt::format(": {}:{}: {}", error->file, error->line, toolchain::complaint_in(*error))));
}

std::vector<fs::path> library_folders_for(const toolchain::Toolchain& toolchain,
                                          const course::Lesson& lesson,
                                          std::span<const Rival> rivals) {
  const bool needed = std::ranges::any_of(rivals, [&](const Rival& rival) {
    return toolchain::uses_cublas(rival.source, code_options(lesson));
  });
  return needed ? toolchain::cublas_folders(toolchain.toolkit()) : std::vector<fs::path>();
}

std::string run_in_timing_worker(const std::function<std::string()>& work) {
  const auto prepared_work = [&] {
    keep_freed_memory();
    return work();
  };
  return sessions::run_in_worker(prepared_work, {.memory_bytes = kTimingMemory});
}

Workload workload_of(const course::TimingPlan& plan, const results::Params& params) {
  return {results::to_string(params), plan.bytes.evaluate(params), plan.flops.evaluate(params)};
}

CaseRun run_timing_case(const Plugin& plugin, gpu::GpuSession& session,
                        const results::Params& params, uint64_t seed) {
  return run_case(plugin, session,
                  {.params = params, .seed = seed, .simulated = false, .sample = kSampledElements});
}

std::vector<gpu::OutputTolerance> tolerances_of(const CaseRun& run) {
  std::vector<gpu::OutputTolerance> tolerances;
  tolerances.reserve(run.buffers.size());
  for (const CaseBuffer& buffer : run.buffers) {
    tolerances.push_back({buffer.spec.name, buffer.decode,
                          buffer.judged ? kToleranceFactor * buffer.allowed_error : HUGE_VAL});
  }
  return tolerances;
}

results::Speed measure_speed(const Plugin& plugin, gpu::GpuSession& session,
                             const course::TimingPlan& plan, const fs::path& reference_library,
                             const std::string& reference_name, uint64_t seed) {
  const Workload workload = workload_of(plan, plan.params);
  const auto not_timed = [&](const std::vector<results::Finding>& findings) {
    const auto error = std::ranges::find_if(findings, &results::Finding::is_error);
    return results::Speed{.gpu = session.card().name,
                          .size = workload.size,
                          .reference_name = reference_name,
                          .notices = {results::say<"speed.fails(finding)">(error->message)}};
  };
  const CaseRun run = run_timing_case(plugin, session, plan.params, seed);
  if (!run.passed()) return not_timed(run.execution.findings);

  gpu::Contest contest(session, {session.load(reference_library), gpu::GpuSession::kStudent},
                       tolerances_of(run));
  for (int batch = 1;; ++batch) {
    contest.run(kRoundsInBatch);
    if (!contest.findings().empty()) return not_timed(contest.findings());
    results::Speed speed = judge_speed(session.card(), workload, contest.entrants()[1],
                                       contest.entrants()[0], reference_name);
    if (!speed.inconclusive || batch == kMostBatches) return speed;
  }
}

}  // namespace warpschool::grading
