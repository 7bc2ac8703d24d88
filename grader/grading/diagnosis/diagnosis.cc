#include "grading/diagnosis/diagnosis.h"

#include <algorithm>

#include "execution/sessions/worker.h"
#include "grading/diagnosis/search.h"
#include "grading/finding_fold.h"
#include "results/say.h"
#include "support/errors.h"

namespace warpschool::grading {
namespace {

using results::Finding;
using results::FindingKind;
using results::Params;
using results::say;

// The search bounds itself. These limits are only for a lesson that hangs.
constexpr sessions::WorkerLimits kLimits{size_t{1} << 30, std::chrono::seconds(20)};

bool is_about_values(const Finding& finding) {
  return finding.kind == FindingKind::kWrongResult && finding.index.has_value();
}

Finding with_small_case(Finding finding, const SmallCase& small, const Params& original) {
  const Explanation& explanation = small.explanation;
  finding.notes.push_back(say<"small_case(params, is_smaller, passing)">(
      small.params, small.params != original, small.passing));
  finding.notes.insert(finding.notes.end(), explanation.notes.begin(), explanation.notes.end());
  finding.line = explanation.manner.line;
  if (explanation.other_line != finding.line) finding.other_line = explanation.other_line;
  if (explanation.writer) {
    finding.block = explanation.writer->block.value;
    finding.thread = explanation.writer->thread.value;
  }
  if (!explanation.cause.empty()) {
    finding.message = say<"result.explained(cause, message)">(explanation.cause, finding.message);
    finding.nudge = {};
  }
  return finding;
}

}  // namespace

void diagnose(const SimulationRequest& request, results::CodeReport& report) {
  const auto found = std::ranges::find_if(report.findings, [](const Finding& finding) {
    return is_about_values(finding) ||
           (finding.kind != FindingKind::kWrongResult && finding.kind != FindingKind::kOverBudget);
  });
  if (found == report.findings.end() || !is_about_values(*found)) return;
  const auto failing = std::ranges::find_if(report.cases, [&](const results::CaseResult& test) {
    return test.ran && !test.passed && FindingFold::came_first_in(*found, test.params);
  });
  if (failing == report.cases.end()) return;
  // To run it once more would take as long as the rest of the check.
  if (request.cases.at(static_cast<size_t>(failing - report.cases.begin())).costly) return;
  const bool is_named = std::any_of(report.findings.begin(), found, [&](const Finding& finding) {
    return finding.kind == FindingKind::kWrongResult &&
           FindingFold::came_first_in(finding, failing->params);
  });
  for (const bool shrinks : {true, false}) {
    const auto search = [&] {
      const std::optional<SmallCase> small =
          find_small_case(request, {found->buffer, failing->params, shrinks, is_named});
      return results::code_report_to_json(
          {.findings = {small ? with_small_case(*found, *small, failing->params) : *found}});
    };
    try {
      *found =
          results::code_report_from_json(sessions::run_in_worker(search, kLimits)).findings.at(0);
      return;
    } catch (const support::ToolError&) {
      continue;  // The lesson's code may not take params that lesson.toml never gives it.
    }
  }
}

}  // namespace warpschool::grading
