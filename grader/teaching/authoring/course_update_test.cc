#include "teaching/authoring/course_update.h"

#include "course/course.h"

#include "support/text.h"
#include "teaching/authoring/release_files.h"
#include "teaching/authoring/scaffold.h"
#include "testing/catch.h"
#include "testing/paths.h"

namespace warpschool::authoring {
namespace {

using Names = std::set<std::string>;
using testing::has_text;

void append(const fs::path& file, const std::string& text) {
  support::write_file(file, support::read_file_if_present(file).value_or("") + text);
}

TEST_CASE("a course takes a newer release, and keeps all that its instructor did") {
  const support::ScratchFolder scratch;
  const fs::path release = scratch.path() / "release";
  const fs::path mine = scratch.path() / "mine";
  for (const char* name : {"plain", "both", "text", "deleted", "retired"})
    scaffold_lesson(release, name);
  append(release / "docs/old.md", "Old.");
  append(release / "lessons/include/old.cuh", "// Old.");
  fs::copy(release, mine, fs::copy_options::recursive);
  save_release_files(mine, release_files_in(release));

  scaffold_lesson(mine, "06-own");
  scaffold_lesson(mine, "07-same");
  append(mine / "lessons/07-same/lesson.toml", "# Mine.\n");
  append(mine / "solutions/02-both/keys.toml", "# Mine.\n");
  append(mine / "lessons/03-text/README.md", "Mine.\n");
  append(mine / "exercises/01-plain/kernel.cu", "// Mine.\n");
  for (const char* part : {"lessons", "solutions", "exercises"}) {
    fs::remove_all(mine / part / "04-deleted");
    fs::remove_all(release / part / "05-retired");
  }
  scaffold_lesson(release, "06-new");
  scaffold_lesson(release, "07-same");
  for (const char* id : {"01-plain", "02-both", "03-text", "04-deleted"})
    append(release / "lessons" / id / "lesson.toml", "# Newer.\n");
  fs::remove(release / "docs/old.md");
  fs::remove(release / "lessons/include/old.cuh");

  const CourseUpdate update = update_course(release, mine);
  CHECK(update.added == Names{"06-new"});
  CHECK(update.changed == Names{"01-plain", "03-text"});
  CHECK(update.removed == Names{"docs/old.md"});
  CHECK(update.retired == Names{"05-retired", "lessons/include/old.cuh"});
  CHECK(fs::exists(mine / "lessons/include/old.cuh"));
  CHECK(update.kept == Names{"02-both", "07-same"});
  for (const char* file : {"lessons/07-same/lesson.toml", "solutions/02-both/keys.toml",
                           "lessons/03-text/README.md", "exercises/01-plain/kernel.cu"})
    CHECK_THAT(support::read_file(mine / file), has_text("Mine."));
  CHECK_THAT(support::read_file(mine / "lessons/03-text/lesson.toml"), has_text("Newer."));
  CHECK_THAT(support::read_file(mine / "lessons/02-both/lesson.toml"), !has_text("Newer."));
  CHECK_THAT(support::read_file(update.newer_copies / "lessons/02-both/lesson.toml"),
             has_text("Newer."));
  CHECK(fs::exists(mine / "exercises/06-new/kernel.cu"));

  const course::Course course(mine);
  CHECK(support::join(course.lesson_ids(), " ") ==
        "01-plain 02-both 03-text 05-retired 06-new 06-own 07-same");
  CHECK(course.resolve("06-own") == "06-own");
  CHECK_THROWS_WITH(course.resolve("6"), has_text("could be 06-new or 06-own"));

  fs::copy(update.newer_copies / "solutions/02-both", mine / "solutions/02-both",
           fs::copy_options::recursive | fs::copy_options::overwrite_existing);
  const CourseUpdate again = update_course(release, mine);
  CHECK(again.changed == Names{"02-both"});
  CHECK(again.kept == Names{"07-same"});
  CHECK(again.added.empty());

  append(mine / "CMakeLists.txt", "project(warpschool VERSION 0.10.0 LANGUAGES CXX)");
  append(release / "CMakeLists.txt", "project(warpschool VERSION 0.9.1 LANGUAGES CXX)");
  CHECK_THROWS_WITH(update_course(release, mine),
                    has_text("has release 0.10.0, which is newer than this one, 0.9.1"));
}

TEST_CASE("a course of the first release is known by its files, and any other is refused") {
  const support::ScratchFolder scratch;
  const fs::path release = scratch.path() / "release";
  const fs::path mine = scratch.path() / "mine";
  scaffold_lesson(release, "30-new");
  scaffold_lesson(mine, "20-own");
  CHECK_THROWS_WITH(update_course(release, mine), has_text("was not made by `init`"));

  fs::copy(testing::source_dir() / "grader/testing/testdata/v1/course/.vscode", mine / ".vscode");
  append(release / ".vscode/settings.json", "{}");
  const CourseUpdate update = update_course(release, mine);
  CHECK(update.added == Names{"30-new"});
  CHECK(update.changed == Names{".vscode/settings.json"});
}

}  // namespace
}  // namespace warpschool::authoring
