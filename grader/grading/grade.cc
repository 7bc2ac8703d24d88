#include "grading/grade.h"

#include <fmt/format.h>

#include <algorithm>

#include "course/toml.h"
#include "course/work_files.h"
#include "execution/gpu/card.h"
#include "grading/kernel_check.h"
#include "grading/marking.h"
#include "grading/rubric.h"
#include "grading/writeup.h"

namespace warpschool::grading {
namespace {

using results::Scorecard;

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

// Where each case has its own points, a mistake in one does not settle what another would earn.
bool is_beyond_the_simulator(const Scorecard& card) {
  using enum results::FindingKind;
  const std::vector<results::Finding>& findings = card.code.findings;
  return card.passes_by_points
             ? results::has_error(findings, kUnsupported) && !results::has_error(findings, kBanned)
             : only_unsupported(findings);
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
                 .language = lesson.language(),
                 .practice = options.practice,
                 .max_score = lesson.max_score(),
                 .pass_mark = lesson.rubric.pass_mark,
                 .passes_by_points = lesson.rubric.has_groups,
                 .seed = options.seed,
                 .file = submission.kernel.name,
                 .source = course::decode_kernel(submission.kernel.bytes)};
  try {
    if (options.backend == Backend::kGpu) gpu::require_card();
    check_kernel(lesson, cache_dir, options, card);
    if (!options.practice) grade_answers(lesson, submission, card);
  } catch (const support::ToolError& error) {
    withhold_mark(card, error.what());
    return card;
  }
  if (is_beyond_the_simulator(card)) {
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
