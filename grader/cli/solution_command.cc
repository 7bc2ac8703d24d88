#include <fmt/format.h>

#include "cli/context.h"
#include "course/solution_branch.h"
#include "course/starters.h"
#include "course/work_files.h"
#include "report/difference.h"
#include "support/errors.h"

namespace warpschool::cli {
namespace {

using report::Tone;

// Without the starter's stamp, which no solution has.
std::string student_source(const course::Lesson& lesson) {
  const std::optional<std::string> bytes = course::read_work(lesson.paths.kernel());
  if (!bytes) return course::load_starters(lesson).current.source.plain();
  std::string source = course::decode_kernel(*bytes);
  if (const size_t stamp =
          source.rfind((lesson.is_triton() ? "# Starter " : "// Starter ") + lesson.id());
      stamp != std::string::npos) {
    source.erase(stamp, source.find('\n', stamp) - stamp);
  }
  return source;
}

ExitCode run(const Arguments& arguments) {
  const course::Course course = learners_course(arguments);
  const course::Lesson lesson = lesson_of(course, arguments);
  const std::optional<course::SolutionKernel> solution = course::find_solution_kernel(lesson);
  if (!solution) {
    throw support::UsageError(
        fmt::format("the solution of {} is not in this course, nor on a git branch `solutions`.\n"
                    "Once your instructor has published it, `git fetch` downloads it.",
                    lesson.id()));
  }
  if (!confirm(arguments, fmt::format("Show the solution of {}?", lesson.id()))) {
    return ExitCode::kNotPassed;
  }
  const report::Style style = study::output_style();
  const std::string difference =
      report::difference_text(student_source(lesson), solution->text, style);
  if (difference.empty()) {
    fmt::print("Your kernel is the same as the solution.\n");
  } else {
    fmt::print("{}\n{}\n\n{}",
               style.paint(Tone::kBad, "- " + course::shown_path(lesson.paths.kernel())),
               style.paint(Tone::kGood, "+ " + solution->name), difference);
  }
  return ExitCode::kPassed;
}

const Registration kSolution({
    .name = "solution",
    .words = "[LESSON]",
    .summary = "Show how the solution differs from your kernel",
    .examples = {"solution 01", "solution 01 --yes"},
    .run = run,
    .takes_language = true,
});

}  // namespace
}  // namespace warpschool::cli
