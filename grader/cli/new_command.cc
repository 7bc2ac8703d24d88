#include <fmt/format.h>

#include "cli/context.h"
#include "support/errors.h"
#include "support/text.h"
#include "teaching/authoring/scaffold.h"

namespace warpschool::cli {
namespace {

using Purposes = std::vector<std::pair<fs::path, const char*>>;

Purposes files_of_lesson(const course::LessonPaths& paths) {
  return {{paths.solution_kernel(), "the solution, with its blanks marked"},
          {paths.plugin(), "inputs and expected results"},
          {paths.definition(), "sizes, budgets, hints and questions"},
          {paths.keys(), "the right answers"},
          {paths.solution_notes(), "the last hint, and wrong and right code to try"},
          {paths.text(), "the text"}};
}

Purposes files_of_lab(const course::LessonPaths& paths) {
  return {{paths.solution_kernel(), "the solution"},
          {paths.lab_starter(), "the file that students start from"},
          {paths.plugin(), "inputs and expected results"},
          {paths.definition(), "points, sizes, budgets, bans and hints"},
          {paths.hidden_cases(), "the cases that students never see"},
          {paths.solution_notes(), "the last hint, and other files to try"},
          {paths.text(), "the text"}};
}

ExitCode run(const Arguments& arguments) {
  const std::optional<std::string> named = arguments.value("course");
  if (arguments.words.size() != 1)
    throw support::UsageError(fmt::format("give one name: {} new saxpy", study::program_name()));
  if (named && named->empty()) throw support::UsageError("--course needs a folder");
  const bool is_lab = arguments.has("lab");
  const course::LessonPaths paths = (is_lab ? authoring::scaffold_lab : authoring::scaffold_lesson)(
      named ? fs::path(*named) : course_of(arguments).root(), arguments.words[0]);

  fmt::print("Made {}, a small {} that already works. Turn it into yours:\n", paths.id,
             is_lab ? "lab" : "lesson");
  for (const auto& [file, purpose] : is_lab ? files_of_lab(paths) : files_of_lesson(paths))
    fmt::print("  {:<38} {}\n", course::shown_path(file), purpose);
  fmt::print("After each change, run `{} verify {} --fix{}`.\n", study::program_name(), paths.id,
             named ? " --course " + support::shell_word(*named) : "");
  return ExitCode::kPassed;
}

const Registration kNew({
    .name = "new",
    .audience = Audience::kInstructor,
    .words = "NAME",
    .summary = "Start a lesson or a lab of your own, from one that works",
    .options = {{"lab", "", "Make it a lab, in which students write the whole file"}},
    .examples = {"new saxpy", "new histogram --lab", "new saxpy --course ~/my-course"},
    .run = run,
});

}  // namespace
}  // namespace warpschool::cli
