#pragma once

#include <set>
#include <string>

#include "support/files.h"

namespace warpschool::authoring {

// Each entry is a lesson's id, or the path of a file.
struct CourseUpdate {
  std::set<std::string> added;
  std::set<std::string> changed;
  std::set<std::string> removed;
  std::set<std::string> retired;  // Lessons that the release no longer has. They stay.
  std::set<std::string> kept;     // Changed by both, and left as the instructor has them.
  fs::path newer_copies;          // The folder with the release's versions of those.
};

// Brings a course that `init` made up to `release`, a fresh copy of the newer one. Only what the
// instructor has not changed is replaced. A lesson's code, questions and keys fit only each other,
// so they are taken together or not at all. If it is cut short, running it again finishes it.
CourseUpdate update_course(const fs::path& release, const fs::path& target);

}  // namespace warpschool::authoring
