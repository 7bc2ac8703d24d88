#include <fmt/format.h>

#include "cli/context.h"
#include "course/answers.h"
#include "report/markdown.h"
#include "study/pager.h"
#include "study/question_text.h"
#include "support/encoding.h"

namespace warpschool::cli {
namespace {

std::string questions_text(const course::Course& course, const course::Lesson& lesson,
                           const report::Style& style) {
  if (lesson.questions.empty())
    return fmt::format("This {} has no questions.\n", lesson.is_lab ? "lab" : "lesson");
  const std::string student = course::student_id(course, lesson.id());
  std::string text = report::markdown_text("## Your questions", style) + "\n";
  text += report::wrap(student.empty() ? fmt::format("In a class, first run `{} id VALUE`: the "
                                                     "numbers in your questions depend on your id.",
                                                     study::program_name())
                                       : fmt::format("These are the numbers for the id {}.",
                                                     support::printable(student)));
  text += report::wrap(fmt::format("Answer with `{} quiz {}{}`, or in {}.", study::program_name(),
                                   lesson.id(), study::language_option(course, lesson.paths),
                                   course::shown_path(lesson.paths.answers())));
  for (const course::Question& question : lesson.questions) {
    const results::Params variant = course::variant_of(question, lesson.id(), student);
    text += "\n" + study::question_text(question, variant, style) +
            style.paint(report::Tone::kFaint, "  Answer: " + study::answer_form(question)) + "\n" +
            study::reasons_text(question, variant, style);
  }
  return text;
}

ExitCode run(const Arguments& arguments) {
  const course::Course course = learners_course(arguments);
  const course::Lesson lesson = lesson_of(course, arguments);
  const report::Style style = study::output_style();
  const std::string text =
      arguments.has("questions")
          ? ""
          : report::markdown_text(support::read_file(lesson.paths.text()), style,
                                  lesson.paths.lesson_dir().lexically_relative(course.root())) +
                "\n";
  study::page(text + questions_text(course, lesson, style));
  return ExitCode::kPassed;
}

const Registration kShow({
    .name = "show",
    .words = "[LESSON]",
    .summary = "Read a lesson, and its questions with your own numbers",
    .options = {{"questions", "", "Only the questions"}},
    .examples = {"show", "show 02 --questions"},
    .run = run,
    .takes_language = true,
});

}  // namespace
}  // namespace warpschool::cli
