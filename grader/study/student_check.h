#pragma once

#include <optional>
#include <string>

#include "course/course.h"
#include "grading/grade.h"

namespace warpschool::study {

// Whose files to check. With none of these set, they are the student's own.
struct WorkChoice {
  bool solution = false;
  std::optional<fs::path> kernel;
  std::optional<fs::path> answers;

  bool is_own() const { return !solution && !kernel && !answers; }
};

// Copies a file into the state folder's backups before it is replaced, and says where.
fs::path back_up(const course::Course& course, const std::string& lesson_id, const fs::path& file);

// What a command line needs to name this exercise: " --triton", " --cuda", or nothing where the
// language goes without saying.
std::string language_option(const course::Course& course, const course::LessonPaths& paths);

// Throws a UsageError that says what to do if the file is not there.
grading::NamedFile read_kernel(const course::Lesson& lesson, const WorkChoice& choice);

// Checks a lesson. For the student's own files, it also brings them up to date with the starter
// and the student id, and records the progress and any timing.
results::Scorecard check_lesson(const course::Course& course, const course::Lesson& lesson,
                                const WorkChoice& choice, const grading::CheckOptions& options);

}  // namespace warpschool::study
