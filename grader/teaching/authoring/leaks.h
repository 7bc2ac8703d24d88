#pragma once

#include <string>
#include <vector>

#include "teaching/authoring/git.h"
#include "teaching/authoring/secrets.h"

namespace warpschool::authoring {

struct Leak {
  std::string commit;  // Empty unless only the history has it.
  std::string file;
  int line = 0;
  Secret secret;
};

// Searches every text file of a commit and of its ancestors, or those whose paths start so.
std::vector<Leak> find_leaks(const Git& git, const std::string& commit, const Secrets& secrets,
                             const std::string& folder = "");

}  // namespace warpschool::authoring
