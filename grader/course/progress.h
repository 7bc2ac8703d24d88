#pragma once

#include <map>
#include <optional>
#include <string>

#include "course/course.h"
#include "results/scorecard.h"

namespace warpschool::course {

// The last check of a lesson, and the hints taken.
struct LessonProgress {
  std::optional<results::Status> status;  // None before the first check.
  double score = 0;
  double max_score = 0;
  std::string work_digest;  // Of the files that were checked.
  int hints = 0;
};

enum class Standing : uint8_t {
  kNotStarted,
  kFailed,
  kChanged,     // It was finished, but its files have changed since.
  kCodePassed,  // The code passes, and someone else marks the answers. The course moves on.
  kPassed,
};

inline bool is_finished(Standing standing) { return standing >= Standing::kCodePassed; }

// Identifies the text of a student's two files, however they are encoded.
std::string work_digest(const std::string& kernel_bytes, const std::string& answers_bytes);

// The progress file, as it was when this was made. Each language has its own progress.
class Progress {
 public:
  explicit Progress(const Course& course);

  LessonProgress of(const std::string& id) const;
  Standing standing(const std::string& id) const;
  // None once the course is finished, which needs no lab.
  std::optional<std::string> first_unfinished() const;

 private:
  Course course_;
  std::map<results::Language, std::map<std::string, LessonProgress>> lessons_;
};

void record_check(const Course& course, const results::Scorecard& card, const std::string& digest);
void record_hints(const Course& course, const std::string& id, int hints);

// The language that commands use when none is named.
results::Language chosen_language(const Course& course);
void choose_language(const Course& course, results::Language language);

}  // namespace warpschool::course
