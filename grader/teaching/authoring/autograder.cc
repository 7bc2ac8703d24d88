#include "teaching/authoring/autograder.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "course/hidden_cases.h"
#include "course/keys.h"
#include "course/starters.h"
#include "course/state_file.h"
#include "execution/toolchain/toolkit.h"
#include "support/errors.h"
#include "support/zip.h"
#include "teaching/authoring/course_copy.h"
#include "teaching/authoring/gradescope_results.h"
#include "teaching/classroom/intake.h"
#include "teaching/classroom/jobs.h"

namespace warpschool::authoring {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Assignment, lessons, seed, minutes,
                                                allow_uncontained, language, installs_triton)

namespace {

constexpr int kSchema = 1;
constexpr int kSecondsToSpare = 30;

// A file, or all the files of a folder, from `root`/`part` to `place`/`part`.
void add_files(const fs::path& root, const fs::path& part, const fs::path& place, int mode,
               std::vector<support::ZipEntry>& entries) {
  if (fs::is_regular_file(root / part)) {
    entries.push_back({place / part, support::read_file(root / part), false, mode});
  } else if (fs::is_directory(root / part)) {
    for (const fs::directory_entry& entry : fs::directory_iterator(root / part))
      add_files(root, part / entry.path().filename(), place, mode, entries);
  }
}

void require_gradable(const course::Lesson& lesson) {
  if (!course::load_keys(lesson)) {
    throw support::UsageError(
        fmt::format("this edition has no answer keys for {}; package your own copy of the course",
                    lesson.id()));
  }
  course::require_hidden_cases(lesson);
  if (!course::load_starters(lesson).recorded) {
    throw support::UsageError(
        fmt::format("the starter of {0} is out of date. Run `verify {0} --fix`.", lesson.id()));
  }
}

Assignment read_assignment(const fs::path& file) {
  Assignment assignment;
  course::read_state_file(file, kSchema,
                          [&](const nlohmann::json& json) { assignment = json.get<Assignment>(); });
  if (assignment.lessons.empty()) {
    throw support::UsageError(fmt::format(
        "there is no {}; name a folder laid out as Gradescope's /autograder is", file.string()));
  }
  return assignment;
}

}  // namespace

std::string autograder_zip(const course::Course& course, const Assignment& assignment,
                           const fs::path& checkout) {
  std::vector<support::ZipEntry> entries;
  for (const char* script : {"setup.sh", "run_autograder"})
    add_files(support::installed_path("share/warpschool/gradescope"), script, "", 0755, entries);
  entries.push_back({"seconds", fmt::format("{}\n", assignment.minutes * 60 - kSecondsToSpare)});
  entries.push_back({"lessons", fmt::format("{}\n", fmt::join(assignment.lessons, "\n"))});
  entries.push_back({"not-graded.json", ungraded_results(assignment.lessons)});

  nlohmann::json settings = assignment;
  settings["schema"] = kSchema;
  entries.push_back({"private/assignment.json", settings.dump(2), false, 0600});
  // With every lesson known, a file of another week's is not mistaken for this week's.
  add_files(course.root(), "lessons", "private/course", 0600, entries);
  std::string in_triton;
  for (const std::string& id : assignment.lessons) {
    for (const course::LessonPaths& paths : course.exercises(id)) {
      require_gradable(course::load_lesson(paths));
      if (paths.language == results::Language::kTriton) in_triton += id + "\n";
    }
    add_files(course.root(), fs::path("solutions") / id, "private/course", 0600, entries);
  }
  entries.push_back({"triton-lessons", assignment.installs_triton ? in_triton : ""});

  add_files(checkout, "grade", "warpschool", 0755, entries);
  for (const char* part : kGraderSources) add_files(checkout, part, "warpschool", 0644, entries);
  return support::zip_of(entries);
}

void autograde(const fs::path& root) {
  const fs::path secrets = root / "source/private";
  const Assignment assignment = read_assignment(secrets / "assignment.json");
  const course::Course course(secrets / "course");

  // The upload is graded as a class of one.
  const support::ScratchFolder scratch(secrets);
  classroom::Intake intake{scratch.path() / "handed-in"};
  fs::create_directory(intake.source);
  fs::copy(root / "submission", intake.source / "student",
           fs::copy_options::recursive | fs::copy_options::copy_symlinks);
  for (const std::string& id : assignment.lessons) intake.lessons.push_back(course.lesson(id));
  const auto folder = classroom::ClassFolder::create(scratch.path() / "graded");
  if (!assignment.allow_uncontained)
    classroom::require_containment({secrets}, toolchain::find_toolkit(folder.cache_dir()).folders);
  classroom::ClassRecord record{assignment.seed};
  record.language = assignment.language;
  classroom::take_in(course, intake, folder, record);
  if (const auto python = classroom::python_for(folder, record);
      python && !assignment.allow_uncontained)
    classroom::require_containment({secrets}, python->folders);

  const std::string metadata =
      support::read_file_if_present(root / "submission_metadata.json").value_or("");
  const auto write_results = [&](size_t /*done*/) {
    support::write_file_atomically(root / "results/results.json",
                                   gradescope_results(course, folder, record, metadata));
  };
  write_results(0);
  classroom::run_jobs(course, folder, record, classroom::jobs_of(record), 1, write_results);
}

}  // namespace warpschool::authoring
