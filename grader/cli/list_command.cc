#include <fmt/format.h>

#include <algorithm>

#include "cli/context.h"
#include "course/progress.h"
#include "study/watch_screen.h"

namespace warpschool::cli {
namespace {

using course::Standing;
using report::Tone;
using results::Language;

constexpr size_t kLeastIdWidth = 16;

std::string describe(Standing standing, const course::LessonProgress& last, bool is_lab,
                     const report::Style& style) {
  const std::string score =
      results::format_number(last.score) + "/" + results::format_number(last.max_score);
  switch (standing) {
    case Standing::kPassed:
      return style.paint(Tone::kGood, "passed " + score);
    case Standing::kCodePassed:
      return style.paint(Tone::kGood, "code passed");
    case Standing::kChanged:
      return style.paint(Tone::kWarning, "changed since passing");
    case Standing::kFailed:
      return style.paint(Tone::kWarning, "not passed: " + score);
    case Standing::kNotStarted:
      break;
  }
  return style.paint(Tone::kFaint, is_lab ? "optional lab" : "not started");
}

Language other_than(Language language) {
  return language == Language::kCuda ? Language::kTriton : Language::kCuda;
}

// `other` is the progress in the language that is not the course's.
std::string remark_on(const course::Course& course, const course::Progress& other,
                      const std::string& id) {
  if (course.paths(id).language != course.language()) return " (CUDA only)";
  if (!is_finished(other.standing(id)) || course.exercises(id).size() == 1) return "";
  return fmt::format(" (done in {})", title_of(other_than(course.language())));
}

ExitCode run(const Arguments& arguments) {
  const course::Course course = learners_course(arguments);
  const course::Progress progress(course);
  const std::optional<std::string> current = progress.first_unfinished();
  const course::Progress other(course.in(other_than(course.language())));
  size_t width = kLeastIdWidth;
  for (const std::string& id : course.lesson_ids()) width = std::max(width, id.size());
  for (const std::string& id : course.lesson_ids()) {
    fmt::print(
        "{} {:<{}} {:<38} {}{}\n", id == current ? ">" : " ", id, width, course.lesson(id).title,
        describe(progress.standing(id), progress.of(id), course.is_lab(id), study::output_style()),
        remark_on(course, other, id));
  }
  fmt::print("\n{}{}.\n", study::progress_text(course, progress),
             course.language() == Language::kTriton ? ", in Triton" : "");
  return ExitCode::kPassed;
}

const Registration kList({
    .name = "list",
    .summary = "List the lessons and your progress",
    .examples = {"list"},
    .run = run,
    .takes_language = true,
});

}  // namespace
}  // namespace warpschool::cli
