#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "course/lesson.h"

namespace warpschool::course {

// The id for "01-fill", "01", "1", "fill" or a path to one of its folders. Throws a UsageError that
// suggests the nearest.
const std::string& resolve_lesson(const std::vector<std::string>& ids, const std::string& name);

// A folder with lessons/, exercises/ and perhaps solutions/, as it is for one language: CUDA at
// first. A lesson that has no exercise in that language is given in CUDA.
class Course {
 public:
  // Throws a UsageError if `root` holds no course.
  explicit Course(const fs::path& root);

  // The course in `named` if given, else the one at or above the working folder, else the one
  // that GRADER_COURSE_DIR names.
  static Course locate(const std::optional<std::string>& named);

  Course in(results::Language language) const;
  results::Language language() const { return language_; }

  const fs::path& root() const { return root_; }
  // In the order of study: each lab stands after its lesson.
  const std::vector<std::string>& lesson_ids() const { return lesson_ids_; }
  bool is_lab(const std::string& id) const { return labs_.contains(id); }
  // Those that the course is made of. A lab is optional, unless there is nothing else.
  std::vector<std::string> required_ids() const;
  // The labs between this lesson or lab and the next lesson.
  std::vector<std::string> labs_after(const std::string& id) const;

  const std::string& resolve(const std::string& name) const {
    return resolve_lesson(lesson_ids_, name);
  }
  LessonPaths paths(const std::string& name) const;
  Lesson lesson(const std::string& name) const { return load_lesson(paths(name)); }
  // The lesson's paths in each language that it has, CUDA first.
  std::vector<LessonPaths> exercises(const std::string& name) const;

  // Progress, records and backups: GRADER_STATE_DIR, else .grader in the course.
  fs::path state_dir() const;
  // Compiled code: GRADER_CACHE_DIR, else cache in the state folder.
  fs::path cache_dir() const;

 private:
  fs::path root_;
  std::vector<std::string> lesson_ids_;
  std::map<std::string, std::string> labs_;  // The lesson that each follows.
  results::Language language_ = results::Language::kCuda;
};

// A path as a person would type it here: relative if it lies below the working folder.
std::string shown_path(const fs::path& path);

}  // namespace warpschool::course
