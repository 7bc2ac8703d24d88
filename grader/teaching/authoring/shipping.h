#pragma once

#include <set>
#include <string>
#include <vector>

#include "teaching/authoring/edition.h"

// Which committed files students get. Paths are from the course's root.
namespace warpschool::authoring {

using Paths = std::set<std::string>;

// Every file below `root`. No link is followed.
Paths files_under(const fs::path& root);

// Tuned kernels solve their lessons, so each goes out with a solution that it belongs to.
struct TunedKernels {
  // `course` still has all its lessons.
  TunedKernels(const course::Course& course, const Edition& edition);

  bool holds_back(const std::string& path) const;

  Paths released;
  Paths withheld;
  Paths headers;  // Those of lessons/include that any tuned kernel includes, directly or not.
  bool whole_course = true;  // Nothing of any lesson is kept back.
};

// Of the files below `root`, those that a course needs, that the edition names, or that any of
// those links to or includes.
Paths needed_files(const fs::path& root, const Edition& edition, const TunedKernels& tuned);

bool matches_pattern(const std::string& pattern, const std::string& path);

// `paths` for a person to read: a folder that holds none of `others` stands for all its files.
std::vector<std::string> by_folder(const Paths& paths, const Paths& others);

}  // namespace warpschool::authoring
