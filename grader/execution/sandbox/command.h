#pragma once

#include <map>
#include <string>
#include <vector>

#include "execution/sandbox/policy.h"

namespace warpschool::sandbox {

enum class Streams : uint8_t {
  kCaptured,  // No input; output goes to Ending::out and Ending::err.
  kShared,    // The grader's own input and output.
};

struct Command {
  std::vector<std::string> argv;  // A program without a slash is looked up in the grader's PATH.
  // All that the child gets, but that PATH, HOME, TMPDIR (the scratch folder) and LC_ALL have
  // defaults.
  std::map<std::string, std::string> environment;
  fs::path folder;               // Where it starts. By default the scratch folder, else ours.
  std::vector<int> descriptors;  // Ours, which become its 3, 4, ... It inherits no others.
  Streams streams = Streams::kCaptured;
  Policy policy;
};

}  // namespace warpschool::sandbox
