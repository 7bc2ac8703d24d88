#include <fmt/format.h>

#include <algorithm>

#include "cli/context.h"
#include "study/quiz.h"
#include "support/errors.h"
#include "support/text.h"

namespace warpschool::cli {
namespace {

using course::Question;

std::vector<Question> questions_of(const course::Lesson& lesson, const Arguments& arguments) {
  if (!arguments.has("question")) return lesson.questions;
  std::vector<Question> questions;
  for (const std::string& id : arguments.values("question")) {
    const auto found = std::ranges::find(lesson.questions, support::lowercase(id), &Question::id);
    if (found == lesson.questions.end()) {
      std::vector<std::string> ids;
      std::ranges::transform(lesson.questions, std::back_inserter(ids), &Question::id);
      throw support::UsageError(fmt::format("{} has no question `{}`; it has: {}", lesson.id(), id,
                                            support::join(ids, ", ")));
    }
    questions.push_back(*found);
  }
  return questions;
}

ExitCode run(const Arguments& arguments) {
  const course::Course course = learners_course(arguments);
  const course::Lesson lesson = lesson_of(course, arguments);
  if (lesson.is_triton()) offer_triton(course, arguments);
  study::run_quiz(course, lesson, questions_of(lesson, arguments),
                  arguments.has("all") || arguments.has("question"));
  return ExitCode::kPassed;
}

const Registration kQuiz({
    .name = "quiz",
    .words = "[LESSON]",
    .summary = "Answer a lesson's questions, one by one",
    .options = {{"all", "", "Also ask those that are already right"},
                {"question", "ID", "Ask only this one"}},
    .examples = {"quiz", "quiz 02 --question q1", "quiz 01 < replies.txt"},
    .run = run,
    .takes_language = true,
});

}  // namespace
}  // namespace warpschool::cli
