#pragma once

#include <optional>
#include <string>

#include "course/lesson.h"

namespace warpschool::course {

// The cases that live with the solution, and that students never get.
struct HiddenCases {
  Lesson lesson;  // With these cases and budgets in place of its own, and no questions.
  fs::path plugin;
  std::string text;  // Of hidden.toml.

  // Who knows only the seed of the other cases cannot work this one out.
  uint64_t seed_for(uint64_t public_seed) const;
};

// Nothing if this edition of the course has none. Throws a FileError for a mistake in them.
std::optional<HiddenCases> load_hidden_cases(const Lesson& lesson);

// Throws a UsageError if the lesson has hidden groups, and this edition lacks their cases.
void require_hidden_cases(const Lesson& lesson);

// Whether a path from the course's root is, or lies in, solutions/ID/hidden*.
bool is_hidden_file(const fs::path& path);

}  // namespace warpschool::course
