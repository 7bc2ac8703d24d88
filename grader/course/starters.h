#pragma once

#include <optional>
#include <string>
#include <vector>

#include "course/course.h"
#include "course/edit_rule.h"
#include "course/lesson.h"

namespace warpschool::course {

struct Starter {
  int version = 1;
  MarkedSource source;

  // The file that a student gets: no marks, and a stamp on its last line.
  std::string exercise_text(const std::string& lesson_id, const Fillings& additions = {}) const;
};

// Every published starter of a lesson, kept as lessons/ID/starters/v1.cu, v2.cu and so on, or as
// v1.py.in.
struct Starters {
  LessonPaths paths;
  Starter current;  // Derived from the solution, where there is one.
  std::vector<Starter> older;
  bool recorded = true;  // False if the solution has changed since starters/ was written.
  bool is_lab = false;   // Any file is work on such a starter, and none is ever moved.

  Edits compare(const Starter& starter, const std::string& source) const;

  // The starter that the work was done on. Throws a ToolError if that is newer than any here.
  const Starter& origin_of(const std::string& source) const;

  // Whether `source` is a starter of any version with no work on it, apart from comments and
  // layout.
  bool is_untouched(const std::string& source) const;

  // Work done on an older starter, moved into the current one with its additions. Nothing if
  // `source` needs no move, or cannot be moved, as when it uses a name that has since changed.
  std::optional<std::string> moved_forward(const std::string& source) const;

  // The current starter's blanks and repairs that `starter` lacks.
  std::vector<std::string> spans_new_since(const Starter& starter) const;
  // Its entries that `starter` lacks, or has with other types.
  std::vector<std::string> entries_new_since(const Starter& starter) const;
};

Starters load_starters(const Lesson& lesson);

// Records the current starter under lessons/, and writes the files under exercises/ that are
// absent or untouched. A student's work is left as it is.
void regenerate_exercise(const Lesson& lesson);
// The same, in each language that the lesson has.
void regenerate_exercises(const Course& course, const std::string& id);

// Whether the exercise's kernel is there, and is no starter as it was handed out.
bool has_work(const Lesson& lesson);

}  // namespace warpschool::course
