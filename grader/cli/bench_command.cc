#include <fmt/format.h>

#include "cli/tool_context.h"
#include "course/run_records.h"
#include "report/json.h"
#include "report/sweep_printer.h"
#include "study/tools/bench.h"
#include "support/errors.h"

namespace warpschool::cli {
namespace {

std::vector<course::RunRecord> records_of(const results::Sweep& sweep) {
  std::vector<course::RunRecord> records;
  for (const results::SweepRow& row : sweep.rows) {
    for (const std::optional<results::Rate>& rate : row.rates) {
      if (!rate) continue;
      records.push_back({sweep.lesson, sweep.gpu, row.size, rate->timing.median_ms, rate->gb_per_s,
                         rate->tflops});
    }
  }
  return records;
}

// Only times are kept, so that a run without a GPU never replaces one with.
std::string save(const results::Sweep& sweep, const fs::path& state_dir) {
  course::add_run_records(state_dir, records_of(sweep));
  fs::path path =
      tools::saved_sweep_path(state_dir, sweep.lesson, results::language_of(sweep.file));
  support::write_file_atomically(path, report::sweep_to_json(sweep) + "\n");
  support::write_file_atomically(path.replace_extension(".csv"), report::sweep_csv(sweep));
  support::write_file_atomically(path.replace_extension(".svg"), report::sweep_svg(sweep));
  return fmt::format("\nChart: {} (the .csv and .json are beside it)\n", course::shown_path(path));
}

results::Sweep measure(const ToolContext& context) {
  const report::ProgressBar bar;
  results::Sweep sweep = tools::bench(context.workbench(bar));
  const std::vector<std::string> notices = context.notices();
  sweep.notices.insert(sweep.notices.begin(), notices.begin(), notices.end());
  return sweep;
}

ExitCode run(const Arguments& arguments) {
  if (arguments.has("json") && arguments.has("csv")) {
    throw support::UsageError("give --json or --csv, not both");
  }
  const ToolContext context(arguments);
  const results::Sweep sweep = measure(context);
  const bool timed = !sweep.rows.empty();
  const bool has_figures = timed || sweep.findings.empty();
  const std::string saved = timed ? save(sweep, context.course().state_dir()) : "";
  const std::string remarks = remarks_text(sweep.findings, sweep.notices, context.subject().source);
  if (arguments.has("json")) {
    fmt::print("{}\n", report::sweep_to_json(sweep));
  } else if (arguments.has("csv")) {
    fmt::print("{}", has_figures ? report::sweep_csv(sweep) : "");
    fmt::print(stderr, "{}", remarks);
  } else {
    fmt::print("{}{}{}", has_figures ? report::sweep_text(sweep) : "", saved, remarks);
  }
  return context.exit_code(sweep.findings, timed);
}

const Registration kBench({
    .name = "bench",
    .audience = Audience::kTools,
    .words = "[LESSON]",
    .summary = "Count bytes moved; on a GPU, time the kernel at many sizes",
    .options = {{"solution", "", "Measure the solution instead"},
                {"file", "F", "Measure this kernel instead"},
                {"backend", "NAME", "sim, gpu, or auto: the simulator, and a GPU if there is one"},
                {"json", "", "Print one JSON object"},
                {"csv", "", "Print CSV"}},
    .examples = {"bench 02", "bench 02 --solution --csv", "bench 02 --triton"},
    .run = run,
    .takes_language = true,
});

}  // namespace
}  // namespace warpschool::cli
