#include <fmt/format.h>

#include "cli/context.h"
#include "course/starters.h"
#include "support/errors.h"

namespace warpschool::cli {
namespace {

// An installed grader carries a course. One that runs from a checkout copies the checkout's.
fs::path source_of(const Arguments& arguments) {
  const fs::path installed = support::installed_path("share/warpschool/course");
  return !arguments.has("course") && fs::is_directory(installed) ? installed
                                                                 : course_of(arguments).root();
}

void refuse_if_taken(const fs::path& target) {
  if (fs::exists(target) && !fs::is_directory(target)) {
    throw support::UsageError(target.string() + " is a file, not a folder");
  }
  for (const char* part : {"exercises", "lessons", "solutions"}) {
    if (fs::exists(fs::symlink_status(target / part))) {
      throw support::UsageError(
          fmt::format("{} already exists, and init overwrites nothing. Name a new folder.",
                      (target / part).string()));
    }
  }
}

// Exercises are made afresh, because the source's may hold someone's work.
void lay_out(const fs::path& source, const fs::path& folder) {
  for (const char* part : {"lessons", "solutions", "docs", "bench/kernels", "README.md", "LICENSE",
                           ".clangd", ".vscode"}) {
    if (!fs::exists(source / part)) continue;
    fs::create_directories((folder / part).parent_path());
    fs::copy(source / part, folder / part, fs::copy_options::recursive);
  }
  support::write_file(folder / ".gitignore", "/.grader/\n");
  const course::Course course(folder);
  for (const std::string& id : course.lesson_ids()) course::regenerate_exercise(course.lesson(id));
}

ExitCode run(const Arguments& arguments) {
  if (arguments.words.size() != 1 || arguments.words[0].empty()) {
    throw support::UsageError(
        fmt::format("name one folder: {} init my-course", study::program_name()));
  }
  const fs::path target = arguments.words[0];
  refuse_if_taken(target);
  const fs::path source = source_of(arguments);

  // A full disk or a broken lesson must not leave half a course that blocks the next try.
  const support::ScratchFolder draft(target);
  lay_out(source, draft.path());
  for (const fs::path& part : std::vector<fs::path>(fs::directory_iterator(draft.path()), {})) {
    const fs::path place = target / part.filename();
    if (!fs::exists(fs::symlink_status(place))) fs::rename(part, place);
  }
  fmt::print("The course is in {}. Change to that folder, and start with `{}`.\n", target.string(),
             study::program_name() == "grader" ? "grader" : (source / "grade").string());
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
