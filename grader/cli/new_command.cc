#include <fmt/format.h>

#include "cli/context.h"
#include "support/errors.h"
#include "support/text.h"
#include "teaching/authoring/scaffold.h"

namespace warpschool::cli {
namespace {

ExitCode run(const Arguments& arguments) {
  const std::optional<std::string> named = arguments.value("course");
  if (arguments.words.size() != 1)
    throw support::UsageError(fmt::format("give one name: {} new saxpy", study::program_name()));
  if (named && named->empty()) throw support::UsageError("--course needs a folder");
  const course::LessonPaths paths = authoring::scaffold_lesson(
      named ? fs::path(*named) : course_of(arguments).root(), arguments.words[0]);

  fmt::print("Made {}, a small lesson that already works. Turn it into yours:\n", paths.id);
  const std::vector<std::pair<fs::path, const char*>> files = {
      {paths.solution_kernel(), "the solution, with its blanks marked"},
      {paths.plugin(), "inputs and expected results"},
      {paths.definition(), "sizes, budgets, hints and questions"},
      {paths.keys(), "the right answers"},
      {paths.solution_notes(), "the last hint, and fillings to try"},
      {paths.text(), "the text"}};
  for (const auto& [file, purpose] : files)
    fmt::print("  {:<38} {}\n", course::shown_path(file), purpose);
  fmt::print("After each change, run `{} verify {} --fix{}`.\n", study::program_name(), paths.id,
             named ? " --course " + support::shell_word(*named) : "");
  return ExitCode::kPassed;
}

const Registration kNew({
    .name = "new",
    .audience = Audience::kInstructor,
    .words = "NAME",
    .summary = "Start a lesson of your own, from one that works",
    .examples = {"new saxpy", "new saxpy --course ~/my-course"},
    .run = run,
});

}  // namespace
}  // namespace warpschool::cli
