#include "grading/kernel_check.h"

#include <fmt/format.h>

#include <algorithm>

#include "course/compiled_text.h"
#include "course/starters.h"
#include "course/work_files.h"
#include "grading/rubric.h"
#include "results/say.h"
#include "support/errors.h"

namespace warpschool::grading {
namespace {

using results::Finding;
using results::FindingKind;
using results::Scorecard;

void prepend(std::vector<Finding>& findings, std::vector<Finding> more, const std::string& file) {
  for (Finding& finding : more) finding.file = file;
  findings.insert(findings.begin(), more.begin(), more.end());
}

course::Edits edits_of(const course::Starters& starters, const course::Starter& starter,
                       const Scorecard& card) {
  course::Edits edits = starters.compare(starter, card.source);
  if (!card.practice || edits.unreadable) return edits;
  if (starter.source.is_python()) return {.compiled = edits.compiled, .blanks = edits.blanks};
  return {.compiled = course::with_printf(course::compiled_text(course::code_tokens(card.source))),
          .blanks = edits.blanks};
}

void check_edits(const course::Lesson& lesson, const course::Edits& edits,
                 const fs::path& cache_dir, CheckOptions options, Scorecard& card) {
  for (const Finding& guard : edits.guards) {
    card.vetoes.push_back({results::VetoKind::kGuard,
                           results::say<"veto.guard(line, finding)">(guard.line, guard.message)});
  }
  // An edited guard still runs, to show the damage; nvcc explains a lone bracket better than we do.
  if (edits.blanks.empty() &&
      (edits.refused.empty() || !edits.guards.empty() || edits.unbalanced)) {
    if (!edits.follow_the_rule()) options.backend = Backend::kSimulator;
    card.code =
        check_code(lesson, toolchain::Toolchain(cache_dir), {card.file, edits.compiled}, options);
  }
  std::vector<Finding>& findings = card.code.findings;
  if (!edits.unbalanced || !results::has_error(findings, FindingKind::kCompileError))
    prepend(findings, edits.refused, card.file);
  prepend(findings, edits.guards, card.file);
  prepend(findings, edits.blanks, card.file);

  card.code_passed = passes_every_check(card.code);
  card.rows = code_rows(lesson, edits.refused.empty() ? card.code : results::CodeReport());
}

double points_of(const Scorecard& card) {
  double points = 0;
  for (const results::RubricRow& row : card.rows) points += row.points;
  return points;
}

bool is_finished(const Scorecard& card) {
  return !results::has_error(card.code.findings, FindingKind::kBlank);
}

}  // namespace

void check_kernel(const course::Lesson& lesson, const fs::path& cache_dir,
                  const CheckOptions& options, Scorecard& card) {
  const course::Starters starters = course::load_starters(lesson);
  const course::Starter& origin = starters.origin_of(card.source);
  const course::Edits edits = edits_of(starters, origin, card);
  if (card.source.size() > course::kMostKernelBytes) card.source.clear();
  if (&origin == &starters.current || card.practice)
    return check_edits(lesson, edits, cache_dir, options, card);

  std::optional<Scorecard> moved;
  if (std::optional<std::string> text = starters.moved_forward(card.source)) {
    moved = card;
    moved->source = std::move(*text);
    check_edits(lesson, edits_of(starters, starters.current, *moved), cache_dir, options, *moved);
    moved->code.notices.emplace_back(
        "This work was done on an older starter, and was checked in the current one.");
    if (moved->code_passed || !edits.blanks.empty()) {
      card = std::move(*moved);
      return;
    }
  }
  check_edits(lesson, edits, cache_dir, options, card);
  card.code.notices.push_back(fmt::format(
      "This work was done on version {} of the starter, and was checked there. `reset --only "
      "kernel{}` gives you version {}, and keeps a backup.",
      origin.version, lesson.is_triton() ? " --triton" : "", starters.current.version));
  if (card.code_passed || !edits.follow_the_rule() || !edits.blanks.empty()) return;

  // Cases that call a function which the student was never given say nothing about the work.
  const std::vector<std::string> entries = starters.entries_new_since(origin);
  if (moved && is_finished(*moved) && (!entries.empty() || points_of(*moved) > points_of(card))) {
    card = std::move(*moved);
  } else if (!entries.empty()) {
    card.code = {};
    if (moved) card.source = moved->source;
    throw support::ToolError(fmt::format(
        "the work was finished on version {} of the starter, and the lesson now needs `{}` as "
        "version {} has it",
        origin.version, entries.front(), starters.current.version));
  }
}

toolchain::Source compiled_source(const course::Lesson& lesson, const Scorecard& card) {
  const course::Starters starters = course::load_starters(lesson);
  return {card.file, edits_of(starters, starters.origin_of(card.source), card).compiled};
}

}  // namespace warpschool::grading
