#include "teaching/authoring/course_copy.h"

#include <fmt/format.h>

#include "course/course.h"
#include "course/starters.h"
#include "support/errors.h"
#include "teaching/authoring/release_files.h"

namespace warpschool::authoring {
namespace {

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

void copy_part(const fs::path& from, const fs::path& to, const char* part) {
  if (fs::exists(from / part)) {
    fs::copy(from / part, to / part, fs::copy_options::recursive | fs::copy_options::skip_existing);
  }
}

// Exercises are made afresh, because the source's may hold someone's work.
void lay_out(const fs::path& source, const fs::path& folder,
             const std::vector<fs::path>& checkouts) {
  for (const char* part :
       {"lessons", "solutions", "docs", "bench", "README.md", "LICENSE", ".clangd", ".vscode"})
    copy_part(source, folder, part);
  const std::optional<fs::path> checkout = first_checkout(checkouts);
  if (!checkout) throw support::ToolError("the grader's sources are missing. Install it again.");
  for (const char* part : kGraderSources) copy_part(*checkout, folder, part);
  for (const char* part : {"grade", ".gitignore"}) copy_part(*checkout, folder, part);
  const course::Course course(folder);
  for (const std::string& id : course.lesson_ids()) course::regenerate_exercises(course, id);
}

// ./grade then takes this grader for its own build, until the sources change or the link breaks.
void lend_this_grader(const fs::path& build) {
  if (!fs::create_directories(build)) return;
  fs::create_directory(build / "bin");
  fs::create_symlink(support::installed_path("bin/grader"), build / "bin/grader");
  copy_part(support::installed_path(""), build, "conda-prefix");
  support::write_file(build / ".gitignore", "*\n");
  support::write_file(build / "fresh", "");
}

}  // namespace

fs::path installed_course() { return support::installed_path("share/warpschool/course"); }

std::optional<fs::path> first_checkout(const std::vector<fs::path>& places) {
  for (const fs::path& place : places) {
    if (fs::exists(place / "grader/setup.sh") && fs::exists(place / "grade")) return place;
  }
  return std::nullopt;
}

void copy_course(const fs::path& source, const fs::path& target) {
  refuse_if_taken(target);
  // A full disk or a broken lesson must not leave half a course that blocks the next try.
  const support::ScratchFolder draft(target);
  lay_out(source, draft.path(), {installed_course(), support::installed_path("../.."), source});
  // In a copy of an instructor's course, that instructor's changes still count as changes.
  copy_part(source, draft.path(), kReleaseFile);
  if (!fs::exists(draft.path() / kReleaseFile))
    save_release_files(draft.path(), release_files_in(draft.path()));
  for (const fs::path& part : std::vector<fs::path>(fs::directory_iterator(draft.path()), {})) {
    const fs::path place = target / part.filename();
    if (!fs::exists(fs::symlink_status(place))) fs::rename(part, place);
  }
  lend_this_grader(target / "build/release");
}

CourseUpdate update_from(const fs::path& source, const fs::path& target) {
  if (course::Course(source).root() == course::Course(target).root()) {
    throw support::UsageError(
        "a course cannot update itself. Run this in the newer release's folder, or name that with "
        "--course.");
  }
  // Newer lessons may need their own release's grader.
  const support::ScratchFolder release;
  lay_out(source, release.path(), {source, installed_course(), support::installed_path("../..")});
  return update_course(release.path(), target);
}

}  // namespace warpschool::authoring
