#include <fmt/format.h>

#include "cli/context.h"
#include "support/errors.h"
#include "teaching/authoring/course_copy.h"

namespace warpschool::cli {
namespace {

ExitCode run(const Arguments& arguments) {
  if (arguments.words.size() != 1 || arguments.words[0].empty()) {
    throw support::UsageError(
        fmt::format("name one folder: {} init my-course", study::program_name()));
  }
  const fs::path installed = authoring::installed_course();
  const bool from_installed = !arguments.has("course") && fs::is_directory(installed);
  authoring::copy_course(from_installed ? installed : course_of(arguments).root(),
                         arguments.words[0]);
  fmt::print("The course is in {}. Change to that folder, and start with `./grade`.\n",
             arguments.words[0]);
  return ExitCode::kPassed;
}

const Registration kInit({
    .name = "init",
    .words = "DIR",
    .summary = "Lay out a fresh copy of the course in a folder",
    .examples = {"init my-course"},
    .run = run,
});

}  // namespace
}  // namespace warpschool::cli
