#include <fmt/format.h>

#include "cli/context.h"
#include "course/progress.h"
#include "support/errors.h"
#include "support/text.h"
#include "teaching/authoring/course_copy.h"

namespace warpschool::cli {
namespace {

// The grader's own files are many, and their folder stands for them.
void print_names(const char* heading, const std::set<std::string>& names) {
  std::set<std::string> shown;
  for (const std::string& name : names) {
    const std::string folder = name.substr(0, name.find('/') + 1);
    shown.insert(folder == "grader/" || folder == "bench/" ? "files of " + folder : name);
  }
  if (!shown.empty())
    fmt::print("{}:\n{}", heading,
               report::wrap(support::join({shown.begin(), shown.end()}, ", "), "  "));
}

ExitCode print_update(const authoring::CourseUpdate& update) {
  print_names("Added", update.added);
  print_names("Updated", update.changed);
  print_names("Removed", update.removed);
  print_names("No longer in the release, and now your own", update.retired);
  if (!update.kept.empty()) {
    fmt::print(
        "Changed by you and by the release, and kept as you have them:\n  {}\nThe release's "
        "versions are in {}\n",
        support::join({update.kept.begin(), update.kept.end()}, "\n  "),
        course::shown_path(update.newer_copies));
  }
  fmt::print("The course is {}up to date.\n", update.kept.empty() ? "" : "otherwise ");
  return ExitCode::kPassed;
}

ExitCode run(const Arguments& arguments) {
  if (arguments.words.size() != 1 || arguments.words[0].empty()) {
    throw support::UsageError(
        fmt::format("name one folder: {} init my-course", study::program_name()));
  }
  if (arguments.has("update") && arguments.has("triton"))
    throw support::UsageError("--update brings both languages; choose one with `language`");
  const fs::path installed = authoring::installed_course();
  const bool from_installed = !arguments.has("course") && fs::is_directory(installed);
  const fs::path source = from_installed ? installed : course_of(arguments).root();
  if (arguments.has("update"))
    return print_update(authoring::update_from(source, arguments.words[0]));
  authoring::copy_course(source, arguments.words[0]);
  if (arguments.has("triton"))
    course::choose_language(course::Course(arguments.words[0]), results::Language::kTriton);
  fmt::print("The course is in {}. Change to that folder, and start with `./grade`.\n",
             arguments.words[0]);
  return ExitCode::kPassed;
}

const Registration kInit({
    .name = "init",
    .words = "DIR",
    .summary = "Make a new copy of the course in a folder",
    .options = {{"update", "", "Update an existing copy to this release"},
                {"triton", "", "Choose Triton there, as `language triton` does"}},
    .examples = {"init my-course", "init my-course --update"},
    .run = run,
});

}  // namespace
}  // namespace warpschool::cli
