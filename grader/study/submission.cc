#include "study/submission.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>

#include "course/answers.h"
#include "course/run_records.h"
#include "course/starters.h"
#include "course/toml.h"
#include "course/work_files.h"
#include "results/json.h"
#include "study/console.h"
#include "study/student_check.h"
#include "support/zip.h"

namespace warpschool::study {

std::vector<course::LessonPaths> exercises_to_submit(const course::Course& course,
                                                     const std::string& id,
                                                     bool only_that_language) {
  std::vector<course::LessonPaths> worked = course.exercises(id);
  if (only_that_language || worked.size() == 1) return {course.paths(id)};
  std::erase_if(worked, [](const course::LessonPaths& paths) {
    return !course::has_work(course::load_lesson(paths));
  });
  return worked.empty() ? std::vector{course.paths(id)} : worked;
}

std::string pack_submission(const course::Course& course, const std::vector<std::string>& ids,
                            const std::string& student, bool only_that_language) {
  constexpr int kSchema = 1;
  const nlohmann::json manifest = {{"schema", kSchema}, {"student", student}, {"lessons", ids}};
  std::vector<support::ZipEntry> entries = {{"submission.json", results::dump(manifest, 2) + "\n"}};
  for (const std::string& id : ids) {
    std::vector<fs::path> files;
    for (const course::LessonPaths& paths : exercises_to_submit(course, id, only_that_language))
      files.push_back(paths.kernel());
    files.push_back(course.paths(id).answers());
    for (const fs::path& file : files) {
      const std::optional<std::string> bytes = course::read_work(file);
      if (!bytes) {
        throw support::UsageError(fmt::format("there is no file {}; `{} reset {}{}` restores it",
                                              course::shown_path(file), program_name(), id,
                                              language_option(course, course.paths(id))));
      }
      if (bytes->size() > course::kMostWorkBytes) {
        throw support::UsageError(
            fmt::format("{} is too large to hand in: it has more than {} bytes",
                        course::shown_path(file), course::kMostWorkBytes));
      }
      entries.push_back({file.lexically_relative(course.root()), *bytes});
    }
  }
  if (!course::load_run_records(course.state_dir()).empty()) {
    entries.push_back(
        {"runs.json", support::read_file(course::run_records_path(course.state_dir()))});
  }
  return support::zip_of(entries);
}

std::string submission_name(std::string student) {
  std::ranges::replace_if(
      student, [](unsigned char byte) { return byte < 0x80 && std::isalnum(byte) == 0; }, '-');
  return student.empty() ? "submission.zip" : "submission-" + student + ".zip";
}

std::string answers_warning(const fs::path& answers, const std::string& student) {
  try {
    const std::string id = course::parse_answer_sheet(course::read_work(answers).value_or(""),
                                                      course::shown_path(answers))
                               .student;
    if (id == student) return "";
    return fmt::format("its answers have {}; run `{} id {}`", id.empty() ? "no id" : "the id " + id,
                       program_name(), student);
  } catch (const course::FileError& error) {
    return error.what();
  }
}

}  // namespace warpschool::study
