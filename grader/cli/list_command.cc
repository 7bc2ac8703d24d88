#include <fmt/format.h>

#include <algorithm>

#include "cli/context.h"
#include "course/progress.h"
#include "study/watch_screen.h"

namespace warpschool::cli {
namespace {

using course::Standing;
using report::Tone;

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
      return style.paint(Tone::kWarning, "not yet: " + score);
    case Standing::kNotStarted:
      break;
  }
  return style.paint(Tone::kFaint, is_lab ? "optional lab" : "not started");
}

ExitCode run(const Arguments& arguments) {
  const course::Course course = course_of(arguments);
  const course::Progress progress(course);
  const std::optional<std::string> current = progress.first_unfinished();
  size_t width = kLeastIdWidth;
  for (const std::string& id : course.lesson_ids()) width = std::max(width, id.size());
  for (const std::string& id : course.lesson_ids()) {
    fmt::print(
        "{} {:<{}} {:<38} {}\n", id == current ? ">" : " ", id, width, course.lesson(id).title,
        describe(progress.standing(id), progress.of(id), course.is_lab(id), study::output_style()));
  }
  fmt::print("\n{}.\n", study::progress_text(course, progress));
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
