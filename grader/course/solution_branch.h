#pragma once

#include <optional>
#include <string>

#include "course/lesson.h"

// A student edition has no solutions/, but its git repository may have them, at the same paths, on
// the branch `solutions` or `origin/solutions`. These look in the folder, then on those branches.
namespace warpschool::course {

struct SolutionKernel {
  std::string
      name;  // "solutions/01-fill/kernel.cu", after "origin/solutions:" if it is from there.
  std::string text;           // Without the marks.
  std::string line_for_line;  // The same, with an empty line where the file has only a mark.
};

std::optional<SolutionKernel> find_solution_kernel(const Lesson& lesson);

// The hint that gives the full answer.
std::optional<std::string> find_last_hint(const Lesson& lesson);

}  // namespace warpschool::course
