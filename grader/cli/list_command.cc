#include <fmt/format.h>

#include "cli/context.h"
#include "course/progress.h"

namespace warpschool::cli {
namespace {

using course::Standing;
using report::Tone;

std::string describe(Standing standing, const course::LessonProgress& last,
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
      return style.paint(Tone::kWarning, "not yet: " + score);
    case Standing::kNotStarted:
      break;
  }
  return style.paint(Tone::kFaint, "not started");
}

ExitCode run(const Arguments& arguments) {
  const course::Course course = course_of(arguments);
  const course::Progress progress(course);
  const std::optional<std::string> current = progress.first_unfinished();
  size_t finished = 0;
  for (const std::string& id : course.lesson_ids()) {
    const Standing standing = progress.standing(id);
    finished += is_finished(standing) ? 1 : 0;
    fmt::print("{} {:<16} {:<38} {}\n", id == current ? ">" : " ", id, course.lesson(id).title,
               describe(standing, progress.of(id), study::output_style()));
  }
  fmt::print("\n{} of {} lessons finished.\n", finished, course.lesson_ids().size());
  return ExitCode::kPassed;
}

const Registration kList({
    .name = "list",
    .summary = "List the lessons and your progress",
    .examples = {"list"},
    .run = run,
});

}  // namespace
}  // namespace warpschool::cli
