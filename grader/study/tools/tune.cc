#include "study/tools/tune.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "report/json.h"
#include "simulator/target/occupancy.h"
#include "study/tools/tuning_cases.h"
#include "support/digest.h"
#include "support/errors.h"

namespace warpschool::tools {
namespace {

using results::Counter;
using results::Params;
using results::Trial;
using results::Tuning;
using RegisterCap = std::optional<int>;
using Builds = std::map<RegisterCap, toolchain::Compiled>;

constexpr int kTuningRounds = 50;
constexpr const char* kCacheFormat = "2";

RegisterCap cap_of(const Params& config) {
  const double cap = results::find_param(config, "max_registers").value_or(0);
  return cap > 0 ? RegisterCap(static_cast<int>(cap)) : std::nullopt;
}

// A build for each register cap, all compiled at once. Triton needs none.
template <typename Compile>
Builds build_all(const Workbench& workbench, const course::TuningPlan& plan, Compile compile) {
  if (workbench.python) return {};
  std::map<RegisterCap, toolchain::Compilation> compilations;
  for (const Params& config : plan.configs) {
    const RegisterCap cap = cap_of(config);
    if (!compilations.contains(cap)) compilations.emplace(cap, compile(cap));
  }
  Builds builds;
  for (auto& [cap, compilation] : compilations) builds.emplace(cap, compilation.finish());
  return builds;
}

const toolchain::Compiled& build_for(const Builds& builds, const Params& config) {
  static const toolchain::Compiled kNone;
  return builds.empty() ? kNone : builds.at(cap_of(config));
}

uint64_t work_of(const results::Launch& launch) {
  return launch.counters[Counter::kWarpInstructions];
}

class Search {
 public:
  Search(const Workbench& workbench, const course::TuningPlan& plan, const TuningCases& cases,
         const grading::Plugin& plugin, Tuning& tuning)
      : workbench_(workbench), plan_(plan), cases_(cases), plugin_(plugin), tuning_(tuning) {}

  void check_all(const Builds& builds) {
    for (const Params& config : plan_.configs) {
      report_step("checking", config);
      check(build_for(builds, config).file, tuning_.trials.emplace_back(Trial{.config = config}));
    }
    add_resources(builds, workbench_.lesson.arch->multiprocessor);
  }

  void time_all(const gpu::Card& card, const course::TimingPlan& timing, const Params& params) {
    workbench_.progress(steps_, total_steps(), "compiling for the GPU");
    const Builds builds = build_all(workbench_, plan_, [&](RegisterCap cap) {
      return grading::compile_for_card(workbench_.toolchain, workbench_.lesson, card,
                                       workbench_.subject.source, cap);
    });
    std::optional<gpu::GpuSession> session;
    fs::path loaded;
    for (Trial& trial : tuning_.trials) {
      report_step("timing", trial.config);
      if (results::has_error(trial.findings)) continue;
      const fs::path library =
          builds.empty() ? fs::path()
                         : grading::library_for_card(build_for(builds, trial.config), card);
      if (std::exchange(loaded, library) != library || !session || !session->usable()) {
        session.emplace(workbench_.card_options(card, library));
      }
      time(*session, timing, results::merged(params, trial.config), trial);
    }
    tuning_.gpu = card.name;
    if (workbench_.python) return;  // Its registers stay those of the simulated architecture.
    tuning_.capability = card.capability;
    add_resources(builds, card.multiprocessor);
  }

 private:
  size_t total_steps() const { return plan_.configs.size() * (workbench_.card ? 2 : 1); }

  void report_step(const char* doing, const Params& config) {
    workbench_.progress(steps_++, total_steps(),
                        fmt::format("{} {}", doing, results::to_string(config)));
  }

  void check(const fs::path& library, Trial& trial) {
    std::map<std::string, std::string> triton_ptx;
    const std::unique_ptr<sessions::Session> session = workbench_.open_simulator(
        library,
        [&](const sessions::TritonKernel& kernel) { triton_ptx[kernel.symbol] = kernel.ptx; });
    std::string& symbol = symbols_.emplace_back();
    uint64_t most_work = 0;
    const auto passes = [&](const Params& params) {
      const grading::CaseRun run =
          grading::run_case(plugin_, *session, {results::merged(params, trial.config)});
      for (const results::Launch& launch : run.execution.launches) {
        if (work_of(launch) <= most_work) continue;
        most_work = work_of(launch);
        symbol = launch.symbol;
        trial.kernel = launch.kernel;
        trial.threads = launch.block.volume();
        trial.shared_bytes = launch.shared_bytes;
        trial.loads = load_shape(launch, run.buffers);
      }
      if (!run.passed()) trial.findings = run.execution.findings;
      return run.passed();
    };
    for (const Params& params : cases_.checked) {
      if (!passes(params)) return;
    }
    if (cases_.like_timed) {
      most_work = 0;  // Its launch describes the trial, even if it is the smallest.
      if (!passes(*cases_.like_timed)) return;
    }
    if (workbench_.python && triton_ptx.contains(symbol)) {
      set_resources(toolchain::assemble(*workbench_.python, triton_ptx.at(symbol)),
                    workbench_.lesson.arch->multiprocessor, trial);
    }
  }

  static void set_resources(const toolchain::KernelResources& resources,
                            const target::Multiprocessor& multiprocessor, Trial& trial) {
    trial.registers = resources.registers;
    trial.spill_bytes = resources.spill_store_bytes;
    trial.occupancy =
        target::occupancy_of({trial.threads, trial.registers, trial.shared_bytes}, multiprocessor);
  }

  void add_resources(const Builds& builds, const target::Multiprocessor& multiprocessor) {
    for (size_t i = 0; i < tuning_.trials.size(); ++i) {
      Trial& trial = tuning_.trials[i];
      const auto& kernels = build_for(builds, trial.config).kernels;
      const auto found =
          std::ranges::find(kernels, symbols_[i], &toolchain::KernelResources::symbol);
      if (found != kernels.end()) set_resources(*found, multiprocessor, trial);
    }
  }

  void time(gpu::GpuSession& session, const course::TimingPlan& timing, const Params& params,
            Trial& trial) const {
    const grading::CaseRun run =
        grading::run_timing_case(plugin_, session, params, course::kDefaultSeed);
    if (!run.passed()) {
      trial.findings = run.execution.findings;
      return;
    }
    gpu::Contest contest(session, {gpu::GpuSession::kStudent}, {});
    contest.run(kTuningRounds);
    trial.findings = contest.findings();
    if (!trial.findings.empty()) return;
    trial.rate = rate_of(contest.entrants().front().samples_ms,
                         grading::workload_of(timing, params), session.card());
  }

  const Workbench& workbench_;
  const course::TuningPlan& plan_;
  const TuningCases& cases_;
  const grading::Plugin& plugin_;
  Tuning& tuning_;
  std::vector<std::string> symbols_;  // Of each trial's kernel.
  size_t steps_ = 0;
};

std::optional<size_t> fastest(const std::vector<Trial>& trials) {
  std::optional<size_t> best;
  double best_ms = 0;
  for (size_t i = 0; i < trials.size(); ++i) {
    const std::optional<results::Rate>& rate = trials[i].rate;
    if (!rate || (best && rate->timing.median_ms >= best_ms)) continue;
    best = i;
    best_ms = rate->timing.median_ms;
  }
  return best;
}

// Without the params that every configuration replaces.
Params timing_params(const course::Lesson& lesson, const course::TuningPlan& plan,
                     const Params& changes) {
  Params params = lesson.timing ? lesson.timing->params : Params();
  std::erase_if(params, [&](const results::Param& param) {
    return std::ranges::all_of(plan.configs, [&](const Params& config) {
      return results::find_param(config, param.name).has_value();
    });
  });
  for (const results::Param& change : changes) {
    if (results::find_param(params, change.name)) continue;
    throw support::UsageError(fmt::format("{} is timed with {}, and has no `{}`", lesson.id(),
                                          params.empty() ? "nothing" : results::to_string(params),
                                          change.name));
  }
  return results::merged(params, changes);
}

// The compiled code stands for the source, its headers and the toolkit.
std::string cache_key(const Workbench& workbench, const course::TuningPlan& plan,
                      const Params& params, const Builds& builds, const fs::path& plugin) {
  Params key;
  std::ranges::copy_if(params, std::back_inserter(key), [&](const results::Param& param) {
    return std::ranges::count(plan.key, param.name) > 0;
  });
  const std::optional<gpu::Card>& card = workbench.card;
  return support::digest_of(
      {kCacheFormat, results::to_string(key), card ? card->uuid : "",
       card ? std::to_string(card->driver_version) : "", workbench.subject.source.name,
       workbench.subject.source.text,
       workbench.python ? workbench.python->triton_version : builds.begin()->second.ptx,
       workbench.toolchain.toolkit().identity,
       support::read_file(workbench.lesson.paths.definition()), support::read_file(plugin)});
}

std::optional<Tuning> read_cached(const fs::path& path) {
  const std::optional<std::string> text = support::read_file_if_present(path);
  if (!text) return std::nullopt;
  try {
    Tuning tuning = results::tuning_from_json(*text);
    tuning.from_cache = true;
    return tuning;
  } catch (const support::ToolError&) {
    return std::nullopt;  // The search replaces it.
  }
}

Tuning search(const Workbench& workbench, const course::TuningPlan& plan, const Params& params,
              const Builds& builds, const fs::path& plugin_file, Tuning tuning) {
  const grading::Plugin plugin(plugin_file);
  const TuningCases cases = tuning_cases(workbench.lesson, params);
  if (!cases.notice.empty()) tuning.notices.push_back(cases.notice);
  Search search(workbench, plan, cases, plugin, tuning);
  search.check_all(builds);
  try {
    if (workbench.card && workbench.lesson.timing) {
      search.time_all(*workbench.card, *workbench.lesson.timing, params);
    }
  } catch (const gpu::CardUnavailable& trouble) {
    for (Trial& trial : tuning.trials) trial.rate.reset();
    tuning.notices.push_back(fmt::format("Not timed: {}.", trouble.what()));
  }
  tuning.best = fastest(tuning.trials);
  return tuning;
}

}  // namespace

Tuning tune(const Workbench& workbench, const TuneOptions& options) {
  const course::Lesson& lesson = workbench.lesson;
  if (!lesson.tuning) throw support::UsageError(lesson.id() + " has no configurations to tune");
  const course::TuningPlan& plan = *lesson.tuning;
  const Params params = timing_params(lesson, plan, options.timing_changes);
  Tuning tuning{.lesson = lesson.id(),
                .file = workbench.subject.source.name,
                .capability = lesson.arch->capability,
                .size = results::to_string(params)};

  workbench.progress(0, 1, "compiling");
  const Builds builds = build_all(
      workbench, plan, [&](RegisterCap cap) { return workbench.compile_for_simulator(cap); });
  for (const auto& [cap, compiled] : builds) {
    if (compiled.succeeded()) continue;
    tuning.findings = compiled.findings;
    return tuning;
  }
  const fs::path plugin = workbench.build_plugin();
  const fs::path cached =
      options.cache / (cache_key(workbench, plan, params, builds, plugin) + ".json");
  if (std::optional<Tuning> known = options.fresh ? std::nullopt : read_cached(cached))
    return *known;

  const std::string json = grading::run_in_timing_worker([&] {
    return report::tuning_to_json(search(workbench, plan, params, builds, plugin, tuning));
  });
  tuning = results::tuning_from_json(json);
  // Without a time, a search is quick; and a busy card may be free next time.
  if (tuning.best) support::write_file_atomically(cached, json);
  return tuning;
}

}  // namespace warpschool::tools
