#include <fmt/format.h>

#include <algorithm>

#include "cli/context.h"
#include "cli/tool_context.h"
#include "course/run_records.h"
#include "report/json.h"
#include "report/tuning_printer.h"
#include "results/say.h"
#include "study/tools/tune.h"

namespace warpschool::cli {
namespace {

std::vector<course::RunRecord> records_of(const results::Tuning& tuning) {
  std::vector<course::RunRecord> records;
  for (const results::Trial& trial : tuning.trials) {
    if (!trial.rate) continue;
    records.push_back({tuning.lesson, tuning.gpu,
                       fmt::format("{}, {}", tuning.size, results::to_string(trial.config)),
                       trial.rate->timing.median_ms, trial.rate->gb_per_s, trial.rate->tflops});
  }
  return records;
}

// The first error of each configuration that has one, unless an earlier one said the same.
std::vector<results::Finding> failures_of(const results::Tuning& tuning) {
  std::vector<results::Finding> failures = tuning.findings;
  for (const results::Trial& trial : tuning.trials) {
    const auto error = std::ranges::find_if(trial.findings, &results::Finding::is_error);
    if (error == trial.findings.end()) continue;
    if (std::ranges::count(failures, error->message, &results::Finding::message) > 0) continue;
    failures.emplace_back(*error).notes.push_back(
        results::say<"case.with(params, others)">(trial.config, 0));
  }
  return failures;
}

results::Tuning search(const ToolContext& context, const Arguments& arguments) {
  const report::ProgressBar bar;
  results::Tuning tuning =
      tools::tune(context.workbench(bar), {.timing_changes = params_of(arguments),
                                           .cache = context.course().cache_dir() / "tune",
                                           .fresh = arguments.has("fresh")});
  const std::vector<std::string> notices = context.notices();
  tuning.notices.insert(tuning.notices.begin(), notices.begin(), notices.end());
  return tuning;
}

ExitCode run(const Arguments& arguments) {
  const ToolContext context(arguments);
  const results::Tuning tuning = search(context, arguments);
  if (tuning.best) course::add_run_records(context.course().state_dir(), records_of(tuning));
  const std::vector<results::Finding> failures = failures_of(tuning);
  if (arguments.has("json")) {
    fmt::print("{}\n", report::tuning_to_json(tuning));
  } else {
    const bool solution_stands_in = context.subject().is_solution && !arguments.has("solution");
    fmt::print("{}{}", tuning.trials.empty() ? "" : report::tuning_text(tuning, solution_stands_in),
               remarks_text(failures, tuning.notices, context.subject().source));
  }
  return context.exit_code(failures, tuning.best.has_value());
}

const Registration kTune({
    .name = "tune",
    .audience = Audience::kTools,
    .words = "[LESSON]",
    .summary = "Check each configuration; on a GPU, find the fastest",
    .options = {{"solution", "", "Tune the solution instead"},
                {"file", "F", "Tune this kernel instead"},
                {"backend", "NAME", "sim, gpu, or auto: the simulator, and a GPU if there is one"},
                {"param", "NAME=N", "Time at this size"},
                {"fresh", "", "Measure again, even if the times are in the cache"},
                {"json", "", "Print one JSON object"}},
    .examples = {"tune 10", "tune 10 --triton", "tune 10 --param n=1048576"},
    .run = run,
    .takes_language = true,
});

}  // namespace
}  // namespace warpschool::cli
