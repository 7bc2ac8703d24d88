#include "study/run_details.h"

#include <fmt/format.h>

#include <algorithm>

#include "course/typed_answer.h"
#include "grading/code_check.h"
#include "grading/kernel_check.h"
#include "study/tools/bench.h"
#include "study/tools/recording.h"
#include "support/errors.h"

namespace warpschool::study {
namespace {

void add_recording(const course::Course& course, const course::Lesson& lesson,
                   report::RunDetails& run) {
  if (run.card.code.evidence == results::Evidence::kStatic) return;
  try {
    const toolchain::Toolchain toolchain(course.cache_dir());
    tools::Recording recording =
        tools::record_run({.lesson = lesson,
                           .toolchain = toolchain,
                           .subject = {grading::compiled_source(lesson, run.card)},
                           .python = grading::python_for(lesson, course.cache_dir())},
                          run.card);
    run.launches = std::move(recording.launches);
    run.kernels = std::move(recording.kernels);
  } catch (const support::ToolError& error) {
    run.card.code.notices.push_back(
        fmt::format("The pictures of memory and the PTX are left out: {}", error.what()));
  }
}

// A row's answer is "b", or "b, because e".
report::AskedQuestion as_asked(const course::Question& question, const results::Params& variant,
                               const results::RubricRow& row) {
  report::AskedQuestion asked{course::expand(question.prompt, variant), question.unit};
  if (row.answer.empty() || row.state == results::RowState::kUnreadable) return asked;
  constexpr std::string_view kBecause = ", because ";
  const size_t cut = row.answer.rfind(kBecause);
  const auto spelt_out = [&](const std::string& typed, const course::Options& options) {
    std::vector<std::string> texts;
    if (options.empty()) return texts;
    for (const std::string& letter : course::read_letters(typed, options))
      texts.push_back(fmt::format("({}) {}", letter, course::expand(options.at(letter), variant)));
    return texts;
  };
  asked.answer =
      row.answer.substr(0, question.kind == course::QuestionKind::kText ? SIZE_MAX : cut);
  asked.options = spelt_out(asked.answer, question.options);
  if (cut != std::string::npos)
    asked.reasons = spelt_out(row.answer.substr(cut + kBecause.size()), question.reasons);
  return asked;
}

void add_questions(const course::Lesson& lesson, report::RunDetails& run) {
  for (const course::Question& question : lesson.questions) {
    const auto row = std::ranges::find(run.card.rows, question.id, &results::RubricRow::id);
    if (row == run.card.rows.end()) continue;
    run.questions[question.id] =
        as_asked(question, course::variant_of(question, lesson.id(), run.card.student), *row);
  }
}

void add_saved_sweep(const course::Course& course, report::RunDetails& run) {
  const fs::path path =
      tools::saved_sweep_path(course.state_dir(), run.card.lesson, run.card.language);
  try {
    if (const auto text = support::read_file_if_present(path)) {
      run.sweep = results::sweep_from_json(*text);
    }
  } catch (const support::ToolError& error) {
    run.card.code.notices.push_back(
        fmt::format("{} is left out: {}", course::shown_path(path), error.what()));
  }
}

}  // namespace

report::RunDetails run_details(const course::Course& course, const course::Lesson& lesson,
                               results::Scorecard card) {
  report::RunDetails run{std::move(card)};
  add_recording(course, lesson, run);
  add_questions(lesson, run);
  add_saved_sweep(course, run);
  return run;
}

}  // namespace warpschool::study
