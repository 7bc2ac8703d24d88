#include "grading/grade.h"

#include <fmt/format.h>

#include <algorithm>

#include "course/edit_rule.h"
#include "course/toml.h"
#include "execution/gpu/card.h"
#include "grading/marking.h"
#include "grading/rubric.h"
#include "grading/writeup.h"
#include "results/say.h"

namespace warpschool::grading {
namespace {

using results::Finding;
using results::FindingKind;
using results::Scorecard;

void prepend(std::vector<Finding>& findings, std::vector<Finding> more, const std::string& file) {
  for (Finding& finding : more) finding.file = file;
  findings.insert(findings.begin(), more.begin(), more.end());
}

// Returns that starter.
course::Starter move_to_current_starter(const course::Lesson& lesson, Scorecard& card) {
  const course::Starters starters = course::load_starters(lesson);
  if (std::optional<std::string> moved = starters.moved_forward(card.source, lesson.id())) {
    card.source = std::move(*moved);
    card.code.notices.push_back(
        "This work was done on an older starter, and was checked in the current one.");
  }
  return starters.current;
}

void grade_code(const course::Lesson& lesson, const course::Starter& starter,
                const fs::path& cache_dir, CheckOptions options, Scorecard& card) {
  course::Edits edits = course::compare_with_starter(starter.source, card.source);
  if (card.practice) {
    edits.refused.clear();
    edits.guards.clear();
  }
  for (const Finding& guard : edits.guards) {
    card.vetoes.push_back({results::VetoKind::kGuard,
                           results::say<"veto.guard(line, finding)">(guard.line, guard.message)});
  }
  // An edited guard still runs, to show the damage; nvcc explains a lone bracket better than we do.
  if (edits.blanks.empty() &&
      (edits.refused.empty() || !edits.guards.empty() || edits.unbalanced)) {
    if (!edits.follow_the_rule()) options.backend = Backend::kSimulator;
    results::CodeReport code =
        check_code(lesson, toolchain::Toolchain(cache_dir), {card.file, card.source}, options);
    code.notices.insert(code.notices.begin(), card.code.notices.begin(), card.code.notices.end());
    card.code = std::move(code);
  }
  std::vector<Finding>& findings = card.code.findings;
  if (!edits.unbalanced || !results::has_error(findings, FindingKind::kCompileError))
    prepend(findings, edits.refused, card.file);
  prepend(findings, edits.guards, card.file);
  prepend(findings, edits.blanks, card.file);

  card.code_passed = !results::has_error(findings) &&
                     std::ranges::all_of(card.code.cases, &results::CaseResult::passed);
  card.rows = code_rows(lesson.rubric, edits.refused.empty() ? card.code : results::CodeReport());
}

course::AnswerSheet read_sheet(const course::Lesson& lesson, const NamedFile& file,
                               Scorecard& card) {
  try {
    course::AnswerSheet sheet = course::parse_answer_sheet(file.bytes, file.name);
    for (const auto& [id, answer] : sheet.answers) {
      if (!answer.answer.empty() &&
          std::ranges::count(lesson.questions, id, &course::Question::id) == 0) {
        card.code.notices.push_back(
            fmt::format("{} answers [{}], but the lesson has no such question.", file.name, id));
      }
    }
    return sheet;
  } catch (const course::FileError& error) {
    card.answers_error = error.what();
    return {};
  }
}

void grade_answers(const course::Lesson& lesson, const Submission& submission, Scorecard& card) {
  const std::optional<course::Keys> keys = course::load_keys(lesson);
  course::AnswerSheet sheet =
      submission.answers ? read_sheet(lesson, *submission.answers, card) : course::AnswerSheet();
  card.student = sheet.student;
  for (const course::Question& question : lesson.questions) {
    const MarkingBasis basis = basis_for(lesson, question, keys, sheet.student, card.code.readings);
    card.keys_withheld =
        card.keys_withheld || (!keys && question.kind != course::QuestionKind::kText);
    const bool stand_in = !submission.answers && basis.key != nullptr;
    Marked marked = mark_answer(
        question, stand_in ? right_answer(question, basis) : sheet.answers[question.id], basis);
    card.rows.push_back(std::move(marked.row));
    card.vetoes.insert(card.vetoes.end(), marked.vetoes.begin(), marked.vetoes.end());
  }
  std::vector<course::RunRecord> runs = submission.runs;
  if (card.code.speed) runs.push_back(record_of(lesson.id(), *card.code.speed));
  std::ranges::move(unmeasured_figures(sheet.measured_on_gpu, lesson.id(), runs),
                    std::back_inserter(card.vetoes));
}

void withhold_mark(Scorecard& card, const std::string& reason) {
  card.status = results::Status::kNotGraded;
  card.reason = reason;
  card.code_passed = false;
  card.score.reset();
  card.rows.clear();
}

}  // namespace

Scorecard grade(const course::Lesson& lesson, const Submission& submission,
                const fs::path& cache_dir, const CheckOptions& options) {
  Scorecard card{.lesson = lesson.id(),
                 .title = lesson.title,
                 .practice = options.practice,
                 .max_score = lesson.max_score(),
                 .pass_mark = lesson.rubric.pass_mark,
                 .seed = options.seed,
                 .file = submission.kernel.name,
                 .source = course::decode_kernel(submission.kernel.bytes)};
  try {
    if (options.backend == Backend::kGpu) gpu::require_card();
    grade_code(lesson,
               submission.starter ? *submission.starter : move_to_current_starter(lesson, card),
               cache_dir, options, card);
    if (!options.practice) grade_answers(lesson, submission, card);
  } catch (const support::ToolError& error) {
    withhold_mark(card, error.what());
    return card;
  }
  if (only_unsupported(card.code.findings)) {
    withhold_mark(card, "the code uses something that the simulator does not support");
  } else if (options.practice) {
    card.status = card.code_passed ? results::Status::kIncomplete : results::Status::kFailed;
    card.rows.clear();
  } else {
    settle(card);
  }
  return card;
}

}  // namespace warpschool::grading
