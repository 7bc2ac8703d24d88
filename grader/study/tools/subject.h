#pragma once

#include <optional>
#include <string>

#include "course/lesson.h"
#include "execution/toolchain/toolchain.h"

namespace warpschool::tools {

// The code that a tool looks at. Unlike `check`, a tool allows any edit.
struct Subject {
  toolchain::Source source;
  bool is_solution = false;
  std::string notice;  // Why it is not the code that was asked for.
};

// These throw a UsageError if there is no such code, or if it still has a blank.
Subject file_subject(const fs::path& file);
Subject solution_subject(const course::Lesson& lesson);

// The exercise once it is filled in, and until then the solution.
Subject exercise_or_solution(const course::Lesson& lesson);

}  // namespace warpschool::tools
