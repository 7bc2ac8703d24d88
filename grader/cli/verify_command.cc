#include <fmt/format.h>

#include "cli/context.h"
#include "course/starters.h"
#include "support/encoding.h"
#include "support/errors.h"
#include "support/text.h"
#include "teaching/authoring/verify.h"

namespace warpschool::cli {
namespace {

using report::Tone;

// The number of things that do not hold.
size_t verify_lesson(const course::Course& course, const std::string& id,
                     const Arguments& arguments) {
  const report::Style style = study::output_style();
  size_t failures = 0;
  const auto show = [&](const authoring::Verification& result) {
    const bool holds = result.problems.empty();
    failures += holds ? 0 : 1;
    fmt::print("  {} {}\n",
               !holds                    ? style.paint(Tone::kBad, "FAIL")
               : result.warnings.empty() ? style.paint(Tone::kGood, "ok  ")
                                         : style.paint(Tone::kWarning, "warn"),
               result.subject);
    for (const auto* remarks : {&result.problems, &result.warnings}) {
      for (const std::string& line : support::split_lines(support::join(*remarks, "\n")))
        fmt::print("       {}\n", support::printable(line));
    }
    std::fflush(stdout);
  };
  const bool on_gpu = check_options_of(arguments).backend == grading::Backend::kGpu;
  fmt::print("{}\n", style.paint(Tone::kStrong, id));
  try {
    // Files are quick to check, and need no Triton.
    for (const course::LessonPaths& paths : course.exercises(id)) {
      if (paths.language != named_language(arguments).value_or(paths.language)) continue;
      const course::Lesson each = course::load_lesson(paths);
      if (arguments.has("fix")) course::regenerate_exercise(each);
      authoring::verify_files(each, [&](authoring::Verification result) {
        const bool is_aside = paths.language != course.language();
        if (is_aside)
          result.subject = fmt::format("in {}: {}", title_of(paths.language), result.subject);
        if (!is_aside || !result.problems.empty() || !result.warnings.empty()) show(result);
      });
    }
    const course::Lesson lesson = course.lesson(id);
    if (!arguments.has("quick")) {
      authoring::verify_code(lesson, course.cache_dir(),
                             on_gpu ? grading::Backend::kGpu : grading::Backend::kSimulator, show);
    }
  } catch (const support::ToolError& error) {
    show({"the lesson can be graded", {error.what()}});
  }
  return failures;
}

ExitCode run(const Arguments& arguments) {
  const course::Course course =
      course_of(arguments).in(named_language(arguments).value_or(results::Language::kCuda));
  if (!arguments.has("quick")) offer_triton(course, arguments);
  if (!arguments.has("quick") && course.language() == results::Language::kTriton)
    toolchain::find_python(course.cache_dir());  // Its absence is no lesson's fault.
  const std::vector<std::string> ids = arguments.words.empty() ? all_lesson_ids(course, arguments)
                                                               : lesson_ids_of(course, arguments);
  size_t sound = 0;
  for (const std::string& id : ids) sound += verify_lesson(course, id, arguments) == 0 ? 1 : 0;
  fmt::print("\n{} of {} verified.\n", sound, support::counted(ids.size(), "lesson"));
  return sound == ids.size() ? ExitCode::kPassed : ExitCode::kNotPassed;
}

const Registration kVerify({
    .name = "verify",
    .audience = Audience::kInstructor,
    .words = "[LESSON...]",
    .summary = "Check that lessons are complete and grade as intended",
    .options = {{"fix", "", "First regenerate the starters from the solutions"},
                {"quick", "", "Check the files only, and compile nothing"},
                {"backend", "NAME", "sim (the default), or gpu to run on the GPU too"}},
    .examples = {"verify", "verify saxpy --fix", "verify --triton"},
    .run = run,
    .takes_language = true,
});

}  // namespace
}  // namespace warpschool::cli
