#include "grading/gpu_check.h"

#include <fmt/format.h>

#include "grading/ban_check.h"
#include "grading/finding_fold.h"
#include "grading/speed.h"
#include "results/say.h"

namespace warpschool::grading {
namespace {

using results::CodeReport;
using results::say;

// Leaves `session` open for the timing.
void run_cases(const GpuRequest& request, const Plugin& plugin,
               const gpu::GpuSessionOptions& options, std::optional<gpu::GpuSession>& session,
               CodeReport& report) {
  const results::Phrase remark = report.evidence == results::Evidence::kSimulator
                                     ? say<"case.disagreement(gpu)">(options.card.name)
                                     : say<"case.on_gpu(gpu)">(options.card.name);
  FindingFold fold(request.source.name);
  for (size_t i = 0; i < request.cases.size(); ++i) {
    if (!session || !session->usable()) session.emplace(options);
    const results::Params& params = request.cases[i].params;
    const CaseRun run = run_case(plugin, *session, {params, request.options.seed, false});
    report.cases[i].ran = true;
    report.cases[i].passed = run.passed();
    fold.add(run.execution.findings, params, remark);
  }
  const std::vector<results::Finding> findings = fold.findings();
  report.findings.insert(report.findings.begin(), findings.begin(), findings.end());
  report.evidence = results::Evidence::kGpu;
}

// An #if can include a header for this card alone.
std::vector<results::Finding> banned_on(const gpu::Card& card, const GpuRequest& request) {
  if (request.options.practice) return {};
  toolchain::CodeOptions options = code_options(request.lesson);
  options.gpu = card.capability;
  return banned_headers(request.lesson.bans, request.toolchain, request.source, options)
      .value_or(std::vector<results::Finding>());
}

CodeReport checked_on(const gpu::Card& card, const GpuRequest& request, CodeReport report) {
  const course::Lesson& lesson = request.lesson;
  if (std::vector<results::Finding> breaches = banned_on(card, request); !breaches.empty()) {
    report.findings = std::move(breaches);
    return report;
  }
  const std::optional<course::TimingPlan> plan =
      request.options.time ? lesson.timing : std::nullopt;
  const std::optional<Rival> reference = plan ? reference_of(lesson) : std::nullopt;
  const std::optional<toolchain::Python> python = python_for(lesson, request.toolchain.cache_dir());
  require_card_for(lesson, card);
  std::optional<toolchain::Compilation> build;
  if (!python) build = compile_for_card(request.toolchain, lesson, card, request.source);
  // Compiled before the card is taken, so that no other grader waits for nvcc.
  const toolchain::Compiled reference_library =
      reference ? compile_for_card(request.toolchain, lesson, card, reference->source).finish()
                : toolchain::Compiled();
  const fs::path library = build ? library_for_card(build->finish(), card) : fs::path();

  const Plugin plugin(request.plugin);
  std::optional<gpu::GpuSession> session;
  gpu::GpuSessionOptions options{.card = card,
                                 .library = library,
                                 .source_name = request.source.name,
                                 .python = python,
                                 .source_text = request.source.text};
  if (reference)
    options.library_folders = library_folders_for(request.toolchain, lesson, {&*reference, 1});
  run_cases(request, plugin, options, session, report);
  if (!plan || !session || !has_right_results(report)) return report;
  if (!reference) {
    report.notices.emplace_back(
        "Not timed: this course has neither a solution nor a library baseline to compare with.");
    return report;
  }
  try {
    report.speed = measure_speed(plugin, *session, *plan, library_for_card(reference_library, card),
                                 reference->name, request.options.seed);
  } catch (const gpu::CardUnavailable& trouble) {
    report.notices.push_back(fmt::format("Not timed: {}.", trouble.what()));
  }
  return report;
}

}  // namespace

void check_on_gpu(const GpuRequest& request, CodeReport& report) {
  const gpu::CardSearch search = gpu::find_card();
  if (!search.card && !search.installed) return;
  try {
    if (!search.card) throw gpu::CardUnavailable(search.why_not);
    report = results::code_report_from_json(run_in_timing_worker(
        [&] { return results::code_report_to_json(checked_on(*search.card, request, report)); }));
  } catch (const support::ToolError& error) {
    report.notices.push_back(
        fmt::format("Nothing was run or timed on the GPU: {}. The score comes from the simulator.",
                    error.what()));
  }
}

}  // namespace warpschool::grading
