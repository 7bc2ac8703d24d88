#include "study/tools/bench.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <utility>

#include "support/errors.h"

namespace warpschool::tools {
namespace {

using gpu::GpuSession;
using results::Counter;
using results::Params;
using results::Sweep;

constexpr uint64_t kFewestElements = uint64_t{1} << 12;
constexpr uint64_t kMostElements = uint64_t{1} << 27;
constexpr uint64_t kSimulatedElements = uint64_t{1} << 14;
constexpr int kRounds = 40;
constexpr double kSlowestWorthTimingMs = 100;
constexpr double kLaunchBoundRatio = 2;  // To an empty kernel: the launch is half of the time.
constexpr double kMemoryFactor = 4;      // Buffers have copies, on the card and on the host.

struct Size {
  uint64_t elements = 0;  // 0 for a lesson that has its timing size only.
  Params params;
};

Params simulated_params(const course::Lesson& lesson, const course::TimingPlan& plan) {
  if (!plan.sweep.empty()) return sweep_params(plan, kSimulatedElements);
  return results::merged(plan.params, lesson.cases(course::kDefaultSeed).front().params);
}

results::Traffic traffic_of(const results::Execution& execution,
                            const grading::Workload& workload) {
  const results::Counters counters = execution.total();
  return {
      .size = workload.size,
      .launches = execution.launches.size(),
      .needed_bytes = workload.bytes,
      .requested_bytes = counters[Counter::kGlobalLoadBytes] + counters[Counter::kGlobalStoreBytes],
      .sector_bytes = target::kSectorBytes * (counters[Counter::kGlobalLoadSectors] +
                                              counters[Counter::kGlobalStoreSectors]),
      .flops = counters[Counter::kFlops]};
}

// Times every kernel at each size, adding to a sweep as it goes so that a stop loses nothing.
class CardSweep {
 public:
  CardSweep(const Workbench& workbench, const course::TimingPlan& plan, const gpu::Card& card,
            Sweep& sweep)
      : workbench_(workbench), plan_(plan), card_(card), sweep_(sweep) {}

  void run(const grading::Plugin& plugin) {
    workbench_.progress(0, 1, "compiling for the GPU");
    std::vector<grading::Rival> rivals = grading::rivals_of(workbench_.lesson);
    std::erase_if(rivals, [&](const auto& rival) { return rival.name == sweep_.kernels.front(); });
    const std::vector<Entry> entries = compile_kernels(rivals);
    gpu::GpuSessionOptions options = workbench_.card_options(card_, entries.front().library);
    options.library_folders =
        grading::library_folders_for(workbench_.toolchain, workbench_.lesson, rivals);
    GpuSession session(std::move(options));
    std::vector<GpuSession::Library> libraries{GpuSession::kStudent};
    for (const Entry& entry : std::span(entries).subspan(1)) {
      libraries.push_back(entry.library.empty() ? session.load_python(entry.source.text)
                                                : session.load(entry.library));
    }
    // The first entrant judges the others' outputs, so the student's code comes last.
    if (!workbench_.subject.is_solution) std::ranges::rotate(libraries, libraries.begin() + 1);

    sweep_.gpu = card_.name;
    sweep_.peak_gb_per_s = card_.peak_gb_per_s;
    sweep_.peak_fp32_tflops = card_.peak_fp32_tflops;
    sweep_.empty_kernel_ms = time_empty_kernel(session);
    const std::vector<Size> sizes = sizes_that_fit();
    for (size_t i = 0; i < sizes.size(); ++i) {
      workbench_.progress(i, sizes.size(), results::to_string(sizes[i].params));
      if (!add_row(plugin, session, libraries, sizes[i])) break;
      if (i + 1 < sizes.size() && is_too_slow(sweep_.rows.back())) {
        sweep_.notices.emplace_back("Larger sizes would take too long.");
        break;
      }
    }
  }

 private:
  // A kernel.py has no library.
  struct Entry {
    toolchain::Source source;
    fs::path library;
  };

  // A rival may need a library that this toolkit lacks. The others are timed without it.
  std::vector<Entry> compile_kernels(const std::vector<grading::Rival>& rivals) {
    using Build = std::optional<toolchain::Compilation>;
    const auto compile = [this](const toolchain::Source& source) -> Build {
      if (results::language_of(source.name) == results::Language::kTriton) return std::nullopt;
      return grading::compile_for_card(workbench_.toolchain, workbench_.lesson, card_, source);
    };
    const auto finish = [this](Build& build) {
      return build ? grading::library_for_card(build->finish(), card_) : fs::path();
    };
    std::vector<Build> builds;
    builds.push_back(compile(workbench_.subject.source));
    for (const grading::Rival& rival : rivals) builds.push_back(compile(rival.source));
    std::vector<Entry> entries = {{workbench_.subject.source, finish(builds.front())}};
    for (size_t i = 0; i < rivals.size(); ++i) {
      try {
        entries.push_back({rivals[i].source, finish(builds[i + 1])});
        sweep_.kernels.push_back(rivals[i].name);
      } catch (const gpu::CardUnavailable& trouble) {
        sweep_.notices.push_back(
            fmt::format("The {} is left out: {}.", rivals[i].name, trouble.what()));
      }
    }
    return entries;
  }

  static double time_empty_kernel(GpuSession& session) {
    std::vector<double> samples(kRounds);
    for (double& sample : samples) sample = session.time_empty_kernel().value_or(0);
    return grading::summarize(samples).median_ms;
  }

  std::vector<Size> sizes_that_fit() {
    if (plan_.sweep.empty()) return {{0, plan_.params}};
    const double host_bytes =
        static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
    const double room = std::min(host_bytes, static_cast<double>(card_.memory_bytes));
    std::vector<Size> sizes;
    for (uint64_t elements = kFewestElements; elements <= kMostElements; elements *= 2) {
      Params params = sweep_params(plan_, elements);
      if (plan_.bytes.evaluate(params) * kMemoryFactor > room) {
        sweep_.notices.emplace_back("Larger sizes would not fit in memory.");
        break;
      }
      if (sizes.empty() || sizes.back().params != params) sizes.push_back({elements, params});
    }
    return sizes;
  }

  bool add_row(const grading::Plugin& plugin, GpuSession& session,
               const std::vector<GpuSession::Library>& libraries, const Size& size) {
    const grading::Workload workload = grading::workload_of(plan_, size.params);
    const grading::CaseRun run =
        grading::run_timing_case(plugin, session, size.params, course::kDefaultSeed);
    if (!run.passed()) return stop_at(workload, run.execution.findings);
    gpu::Contest contest(session, libraries, grading::tolerances_of(run));
    contest.run(kRounds);
    if (!contest.findings().empty()) return stop_at(workload, contest.findings());

    results::SweepRow row{.elements = size.elements,
                          .size = workload.size,
                          .bytes = workload.bytes,
                          .flops = workload.flops,
                          .fits_l2 = workload.bytes <= static_cast<double>(card_.l2_bytes)};
    row.rates.resize(libraries.size());
    for (const gpu::Entrant& entrant : contest.entrants()) {
      const results::Rate rate = rate_of(entrant.samples_ms, workload, card_);
      const std::string doubt = doubt_about(entrant, rate, workload);
      if (doubt.empty()) {
        row.rates[entrant.library] = rate;
        row.launch_bound |= rate.timing.median_ms < kLaunchBoundRatio * sweep_.empty_kernel_ms;
      } else if (!std::exchange(doubted_[entrant.library], true)) {
        sweep_.notices.push_back(fmt::format("No time for \"{}\" at {}: {}.",
                                             sweep_.kernels[entrant.library], row.size, doubt));
      }
    }
    sweep_.rows.push_back(std::move(row));
    return true;
  }

  std::string doubt_about(const gpu::Entrant& entrant, const results::Rate& rate,
                          const grading::Workload& workload) const {
    if (!entrant.mismatch.empty()) return "in a timed call, " + entrant.mismatch;
    if (rate.timing.median_ms >= grading::least_possible_ms(card_, workload.bytes)) return {};
    return "it took less time than the GPU needs to move the bytes";
  }

  bool stop_at(const grading::Workload& workload, const std::vector<results::Finding>& findings) {
    sweep_.findings = findings;
    sweep_.notices.push_back(fmt::format("The sweep stopped at {}.", workload.size));
    return false;
  }

  static bool is_too_slow(const results::SweepRow& row) {
    return std::ranges::any_of(row.rates, [](const std::optional<results::Rate>& rate) {
      return rate && rate->timing.median_ms > kSlowestWorthTimingMs;
    });
  }

  const Workbench& workbench_;
  const course::TimingPlan& plan_;
  const gpu::Card& card_;
  Sweep& sweep_;
  std::map<GpuSession::Library, bool> doubted_;
};

void measure(const Workbench& workbench, const course::TimingPlan& plan, const fs::path& library,
             const grading::Plugin& plugin, Sweep& sweep) {
  const Params params = simulated_params(workbench.lesson, plan);
  const grading::CaseRun run =
      grading::run_case(plugin, *workbench.open_simulator(library), {.params = params});
  sweep.traffic = traffic_of(run.execution, grading::workload_of(plan, params));
  if (!run.passed()) sweep.findings = run.execution.findings;
  if (!run.passed() || !workbench.card) return;
  try {
    CardSweep(workbench, plan, *workbench.card, sweep).run(plugin);
  } catch (const gpu::CardUnavailable& trouble) {
    sweep.notices.push_back(
        fmt::format("{}: {}.", sweep.rows.empty() ? "Not timed" : "Stopped early", trouble.what()));
  }
}

}  // namespace

Params sweep_params(const course::TimingPlan& plan, uint64_t elements) {
  Params known = results::merged(plan.params, {{"elements", static_cast<double>(elements)}});
  Params params = plan.params;
  for (const auto& [name, formula] : plan.sweep) {
    const Params value{{name, std::round(formula.evaluate(known))}};
    known = results::merged(known, value);
    params = results::merged(params, value);
  }
  return params;
}

Sweep bench(const Workbench& workbench) {
  const course::Lesson& lesson = workbench.lesson;
  if (!lesson.timing) throw support::UsageError(lesson.id() + " has nothing to time");
  Sweep sweep{.lesson = lesson.id(),
              .file = workbench.subject.source.name,
              .kernels = {workbench.subject.is_solution ? "solution" : "yours"}};
  workbench.progress(0, 1, "compiling");
  std::optional<toolchain::Compilation> compilation;
  if (!workbench.python) compilation = workbench.compile_for_simulator();
  const fs::path plugin = workbench.build_plugin();
  const toolchain::Compiled compiled = compilation ? compilation->finish() : toolchain::Compiled();
  if (!compilation || compiled.succeeded()) {
    sweep = results::sweep_from_json(grading::run_in_timing_worker([&] {
      measure(workbench, *lesson.timing, compiled.file, grading::Plugin(plugin), sweep);
      return results::sweep_data(sweep);
    }));
  } else {
    sweep.findings = compiled.findings;
  }
  return sweep;
}

fs::path saved_sweep_path(const fs::path& state_dir, const std::string& lesson_id,
                          results::Language language) {
  return state_dir / "bench" /
         (lesson_id + (language == results::Language::kTriton ? "-triton.json" : ".json"));
}

}  // namespace warpschool::tools
