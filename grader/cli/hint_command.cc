#include <fmt/format.h>

#include "cli/context.h"
#include "course/progress.h"
#include "course/solution_branch.h"

namespace warpschool::cli {
namespace {

void print_hint(size_t level, size_t levels, const std::string& text) {
  fmt::print("{}\n{}\n",
             study::output_style().paint(report::Tone::kStrong,
                                         fmt::format("Hint {} of {}", level, levels)),
             report::wrap(text, "  "));
}

ExitCode run(const Arguments& arguments) {
  const course::Course course = learners_course(arguments);
  const course::Lesson lesson = lesson_of(course, arguments);
  std::vector<std::string> hints = lesson.hints;
  if (const std::optional<std::string> last = course::find_last_hint(lesson))
    hints.push_back(*last);
  const size_t levels = lesson.hints.size() + 1;

  const size_t taken =
      std::min(static_cast<size_t>(std::max(0, course::Progress(course).of(lesson.id()).hints)),
               hints.size());
  for (size_t level = 1; level <= taken; ++level) print_hint(level, levels, hints[level - 1]);
  if (taken == hints.size()) {
    if (taken < levels) {
      fmt::print("The last hint is the full answer, which is not published yet.\n");
    }
    return ExitCode::kPassed;
  }
  if (taken + 1 == levels && !confirm(arguments, "The last hint is the full answer. Show it?"))
    return ExitCode::kPassed;
  print_hint(taken + 1, levels, hints[taken]);
  course::record_hints(course, lesson.id(), static_cast<int>(taken + 1));
  return ExitCode::kPassed;
}

const Registration kHint({
    .name = "hint",
    .words = "[LESSON]",
    .summary = "Show the next hint",
    .examples = {"hint", "hint 02 --yes"},
    .run = run,
    .takes_language = true,
});

}  // namespace
}  // namespace warpschool::cli
