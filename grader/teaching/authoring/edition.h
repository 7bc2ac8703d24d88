#pragma once

#include <set>
#include <string>

#include "course/course.h"

namespace warpschool::authoring {

inline constexpr const char* kEditionFile = "lessons/edition.toml";

// What students get. The published branches record it, and a later publish can only add to it, so
// that a forgotten flag releases nothing.
struct Edition {
  bool every_lesson = false;
  std::set<std::string> lessons;
  bool withhold_solutions = false;
  bool withhold_keys = false;      // And with them the solutions, which hold model answers.
  std::set<std::string> revealed;  // Nothing of these lessons is withheld any more.
  std::set<std::string> included;  // Patterns of files that go out besides those a course needs.

  bool has_lesson(const std::string& id) const { return every_lesson || lessons.contains(id); }
  bool has_keys(const std::string& id) const;
  bool has_solution(const std::string& id) const;

  void add(const Edition& more);

  static Edition parse(const std::string& text, const std::string& file);
  std::string to_toml() const;
};

// The two steps that turn a scratch copy of the instructor's course into what is published. The
// first leaves the branch `solutions`, and the second the branch `student`. The first returns
// the files that it left out as no part of a course.
std::set<std::string> cut_to_edition(const course::Course& copy, const Edition& edition);
void remove_solutions(const course::Course& copy, const Edition& edition);

}  // namespace warpschool::authoring
