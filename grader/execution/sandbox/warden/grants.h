#pragma once

#include <cstdint>
#include <vector>

#include "execution/sandbox/command.h"

namespace warpschool::warden {

enum class Access : uint8_t {
  kRead,    // And execute.
  kUpdate,  // Also write to files that exist.
  kOwn,     // Also make and remove files and folders.
};

struct Grant {
  fs::path path;
  Access access = Access::kRead;
  bool essential = false;  // The child cannot work if file modes keep it from this path.
};

// Every path that a confined child may use. Some of them may not exist.
std::vector<Grant> grants_for(const sandbox::Command& command);

}  // namespace warpschool::warden
