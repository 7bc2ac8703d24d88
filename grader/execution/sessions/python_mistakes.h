#pragma once

#include <string>

#include "results/finding.h"

namespace warpschool::sessions {

// What guest/python/warpschool/mistakes.py made of an exception.
struct PythonMistake {
  std::string kind;
  std::string subject;  // An exception's type, or the name of an entry, an argument or a module.
  std::string text;
};

// Without its place. Throws MalformedMessage for a kind that does not exist.
results::Finding finding_for(const PythonMistake& mistake, bool in_exercise);

}  // namespace warpschool::sessions
