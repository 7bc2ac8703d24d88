#include "grading/hidden_check.h"

#include <algorithm>

#include "grading/ban_check.h"
#include "grading/code_check.h"
#include "grading/diagnosis/diagnosis.h"
#include "grading/rubric.h"
#include "results/say.h"
#include "support/errors.h"

namespace warpschool::grading {
namespace {

using results::CodeReport;
using results::Finding;
using results::FindingKind;
using results::say;

bool is_met(const results::Tally& tally) {
  return tally.cases_passed == tally.cases && tally.budgets_met == tally.budgets;
}

// A group whose needs are not met earns nothing, whatever its cases do.
bool can_earn_points(const course::Lesson& lesson, const CodeReport& report) {
  return std::ranges::any_of(code_rows(lesson, report), [](const results::RubricRow& row) {
    return row.state == results::RowState::kUnmarked;
  });
}

// A ban, and what the simulator lacks, decide the whole mark. So they come before any other fault.
FindingKind fault_of(const std::string& row, const course::Lesson& lesson, const CodeReport& run) {
  for (const FindingKind kind : {FindingKind::kBanned, FindingKind::kUnsupported}) {
    if (results::has_error(run.findings, kind)) return kind;
  }
  const auto costs_the_row = [&](const results::CaseResult& result) {
    return std::ranges::any_of(lesson.budgets, [&](const course::Budget& budget) {
      return budget.row == row && budget.applies_to({result.name, result.row});
    });
  };
  for (const results::CaseResult& result : run.cases) {
    if (result.fault && (result.row == row || costs_the_row(result))) return *result.fault;
  }
  return FindingKind::kOverBudget;
}

CodeReport run_hidden(const course::HiddenCases& hidden, const toolchain::Toolchain& toolchain,
                      const SimulationRequest& request, bool diagnoses) {
  toolchain::Compilation plugin = start_plugin(hidden, toolchain);
  const uint64_t seed = hidden.seed_for(request.seed);
  const SimulationRequest own{.lesson = hidden.lesson,
                              .plugin = finish_plugin(plugin),
                              .library = request.library,
                              .source = request.source,
                              .cases = hidden.lesson.cases(seed),
                              .seed = seed,
                              .debug = request.debug,
                              .stops_at_first_error = request.stops_at_first_error,
                              .python = request.python,
                              .jobs = request.jobs};
  CodeReport run = simulate(own);
  settle_bans(hidden.lesson.bans, run.findings);
  if (diagnoses) diagnose(own, run);
  return run;
}

void show_all(CodeReport run, CodeReport& report) {
  for (Finding& finding : run.findings) {
    if (!finding.is_error()) continue;
    finding.notes.push_back(say<"hidden.shown">());
    report.findings.push_back(std::move(finding));
  }
  std::ranges::move(run.budgets, std::back_inserter(report.budgets));
}

}  // namespace

void check_hidden(const course::HiddenCases& hidden, const toolchain::Toolchain& toolchain,
                  const SimulationRequest& request, bool shows_all, CodeReport& report) {
  if (!can_earn_points(request.lesson, report)) return;
  CodeReport run;
  try {
    run = run_hidden(hidden, toolchain, request, shows_all);
  } catch (const std::runtime_error&) {
    if (shows_all) throw;
    throw support::ToolError(
        "the hidden cases could not be run. Your instructor can see why, with `check "
        "--show-hidden`");
  }
  for (const course::CodeRow& row : hidden.lesson.rubric.rows) {
    if (!row.hidden) continue;
    const results::Tally& tally = report.hidden[row.id] = tally_of(row.id, hidden.lesson, run);
    if (shows_all || (is_met(tally) && !results::has_error(run.findings, FindingKind::kBanned)))
      continue;
    const FindingKind kind = fault_of(row.id, hidden.lesson, run);
    const bool also_public = std::ranges::any_of(report.findings, [&](const Finding& other) {
      return other.is_error() && other.kind == kind && !is_of_hidden_case(other);
    });
    report.findings.push_back({.kind = kind,
                               .message = say<"hidden.fails(group, fault, also_public)">(
                                   row.title, name_of(kind), also_public)});
  }
  if (shows_all) show_all(std::move(run), report);
}

bool is_of_hidden_case(const Finding& finding) { return finding.message.id == "hidden.fails"; }

results::Scorecard without_hidden_cases(results::Scorecard card, const course::Lesson& lesson) {
  if (card.code.hidden.empty()) return card;
  card.code.hidden.clear();
  std::erase_if(card.code.findings, [](const Finding& finding) {
    return is_of_hidden_case(finding) && finding.kind != FindingKind::kBanned;
  });
  card.code_passed = passes_every_check(card.code);
  std::ranges::move(code_rows(lesson, card.code), card.rows.begin());
  settle(card);
  return card;
}

toolchain::Compilation start_plugin(const course::HiddenCases& hidden,
                                    const toolchain::Toolchain& toolchain) {
  const course::LessonPaths& paths = hidden.lesson.paths;
  return toolchain.plugin(hidden.plugin, {paths.lesson_dir(), paths.include_dir()});
}

}  // namespace warpschool::grading
