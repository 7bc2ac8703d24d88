#include "grading/code_check.h"

#include <fmt/format.h>

#include <algorithm>

#include "course/toml.h"
#include "execution/toolchain/diagnostics.h"
#include "grading/ban_check.h"
#include "grading/diagnosis/diagnosis.h"
#include "grading/gpu_check.h"
#include "grading/hidden_check.h"
#include "grading/simulation.h"

namespace warpschool::grading {
namespace {

using results::CodeReport;
using results::Finding;

// A mistake in them may be quoted in its message, which a student could then read.
std::optional<course::HiddenCases> hidden_cases_for(const course::Lesson& lesson,
                                                    const CheckOptions& options) try {
  return options.practice ? std::nullopt : course::load_hidden_cases(lesson);
} catch (const course::FileError&) {
  if (options.show_hidden) throw;
  throw support::ToolError("the hidden cases have a mistake, which `verify` shows");
}

// The simulator's report, and where the GPU can add to it or stand in for it, the GPU's.
void continue_on_gpu(const GpuRequest& request, CodeReport& report) {
  if (request.options.backend == Backend::kSimulator) return;
  if (has_right_results(report)) {
    check_on_gpu(request, report);
    return;
  }
  // A GPU cannot count for a budget, trace calls, or see an access that the optimiser hides.
  const course::Lesson& lesson = request.lesson;
  if (!only_unsupported(report.findings) || !lesson.budgets.empty() || !lesson.bans.calls.empty() ||
      lesson.rubric.has_hidden_rows() || std::ranges::any_of(request.cases, &course::Case::debug)) {
    return;
  }
  CodeReport on_gpu = report;
  for (Finding& finding : on_gpu.findings) finding.severity = results::Severity::kWarning;
  on_gpu.evidence = results::Evidence::kStatic;
  check_on_gpu(request, on_gpu);
  if (on_gpu.evidence == results::Evidence::kGpu) report = on_gpu;
}

}  // namespace

std::optional<Backend> backend_named(std::string_view name) {
  if (name == "auto") return Backend::kAuto;
  if (name == "sim") return Backend::kSimulator;
  return name == "gpu" ? std::optional(Backend::kGpu) : std::nullopt;
}

std::vector<course::Case> cases_for(const course::Lesson& lesson, const CheckOptions& options) {
  std::vector<course::Case> cases = lesson.cases(options.seed);
  if (options.params.empty()) return cases;
  const course::Case& first = cases.front();
  for (const results::Param& param : options.params) {
    if (!results::find_param(first.params, param.name)) {
      throw support::UsageError(fmt::format("lesson {} has no param `{}`; its first case is {}",
                                            lesson.id(), param.name,
                                            results::to_string(first.params)));
    }
  }
  return {{.row = first.row,
           .debug = first.debug,
           .params = results::merged(first.params, options.params),
           .has_budgets = false}};
}

std::optional<toolchain::Python> python_for(const course::Lesson& lesson,
                                            const fs::path& cache_dir) {
  return lesson.is_triton() ? std::optional(toolchain::find_python(cache_dir)) : std::nullopt;
}

bool passes_every_check(const CodeReport& code) {
  return !results::has_error(code.findings) &&
         std::ranges::all_of(code.cases, &results::CaseResult::passed);
}

bool has_right_results(const CodeReport& code) {
  return std::ranges::all_of(code.cases, &results::CaseResult::passed) &&
         std::ranges::all_of(code.findings, [](const Finding& finding) {
           return !finding.is_error() || finding.kind == results::FindingKind::kOverBudget;
         });
}

bool only_unsupported(const std::vector<Finding>& findings) {
  return results::has_error(findings) && std::ranges::all_of(findings, [](const Finding& finding) {
           return !finding.is_error() || finding.kind == results::FindingKind::kUnsupported;
         });
}

toolchain::CodeOptions code_options(const course::Lesson& lesson) {
  toolchain::CodeOptions options{.arch = lesson.arch};
  if (fs::is_directory(lesson.paths.include_dir()))
    options.include_folders = {lesson.paths.include_dir()};
  return options;
}

toolchain::Compilation start_plugin(const course::Lesson& lesson,
                                    const toolchain::Toolchain& toolchain) {
  return toolchain.plugin(lesson.paths.plugin(), code_options(lesson).include_folders);
}

fs::path finish_plugin(toolchain::Compilation& compilation) {
  const toolchain::Compiled plugin = compilation.finish();
  if (plugin.succeeded()) return plugin.file;
  const auto error = std::ranges::find_if(plugin.findings, &Finding::is_error);
  if (error == plugin.findings.end())
    throw support::ToolError("the lesson's cases.cc does not compile");
  throw course::FileError(error->file, error->line, toolchain::complaint_in(*error));
}

CodeReport check_code(const course::Lesson& lesson, const toolchain::Toolchain& toolchain,
                      const toolchain::Source& source, const CheckOptions& options) {
  const std::vector<course::Case> cases = cases_for(lesson, options);
  // Triton compiles each kernel as it is launched, so it has no headers and no library.
  const std::optional<toolchain::Python> python = python_for(lesson, toolchain.cache_dir());
  toolchain::CodeOptions code = code_options(lesson);
  toolchain::Compilation plugin_build = start_plugin(lesson, toolchain);
  // First, because the headers that are worth banning take long to compile.
  const course::Bans bans = options.practice ? course::Bans() : lesson.bans;
  const std::optional<std::vector<Finding>> breaches =
      python ? std::vector<Finding>() : banned_headers(bans, toolchain, source, code);
  if (breaches && !breaches->empty()) return {.findings = *breaches};
  const std::optional<course::HiddenCases> hidden = hidden_cases_for(lesson, options);
  std::optional<toolchain::Compilation> library_build;
  if (!python) library_build = toolchain.split_library(source, code);
  std::optional<toolchain::Compilation> debug_build;
  code.debug =
      std::ranges::any_of(cases, &course::Case::debug) ||
      (hidden && std::ranges::any_of(hidden->lesson.case_groups, &course::CaseGroup::debug));
  if (code.debug) debug_build = toolchain.ptx(source, code);

  const toolchain::Compiled library =
      library_build ? library_build->finish() : toolchain::Compiled();
  const fs::path plugin = finish_plugin(plugin_build);
  if (library_build && !library.succeeded()) return {.findings = library.findings};
  if (!breaches)
    throw support::ToolError("the compiler could not list the headers that the code includes");

  SimulationRequest simulation{lesson, plugin,       library,      source,
                               cases,  options.seed, std::nullopt, options.record_launches};
  if (debug_build) simulation.debug = debug_build->finish();
  simulation.jobs = options.jobs;
  simulation.applies_bans = !options.practice;
  simulation.stops_at_first_error = options.stop_at_first_error;
  simulation.python = python;
  CodeReport report = simulate(simulation);
  if (const auto notice = python ? python->notice() : std::nullopt)
    report.notices.push_back(*notice);
  settle_bans(bans, report.findings);
  diagnose(simulation, report);
  if (hidden && !(options.stop_at_first_error && results::has_error(report.findings)))
    check_hidden(*hidden, toolchain, simulation, options.show_hidden, report);
  continue_on_gpu({lesson, toolchain, source, plugin, cases, options}, report);
  report.findings.insert(report.findings.end(), library.findings.begin(), library.findings.end());
  return report;
}

}  // namespace warpschool::grading
