#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "course/course.h"

// Gradescope's autograder: the zip that an instructor uploads, and what it then runs.
namespace warpschool::authoring {

struct Assignment {
  std::vector<std::string> lessons;
  uint64_t seed = 0;
  int64_t minutes = 10;  // After which Gradescope kills a run.
  bool allow_uncontained = false;
  std::string language;  // The name of the only one that is taken. Empty if any is.
  bool installs_triton = false;
};

// `checkout` holds the grader's sources, which the zip's setup.sh builds.
std::string autograder_zip(const course::Course& course, const Assignment& assignment,
                           const fs::path& checkout);

// Grades `root`/submission with what setup.sh left in `root`/source. It writes the results after
// each lesson, so that a run which is cut short keeps what it has.
void autograde(const fs::path& root);

}  // namespace warpschool::authoring
