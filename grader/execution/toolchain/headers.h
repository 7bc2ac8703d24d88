#pragma once

#include <map>
#include <string>
#include <vector>

#include "support/files.h"

namespace warpschool::toolchain {

// Contents by relative path.
using Files = std::map<std::string, std::string>;

// The files in and below `folders` that `text` may include, directly or through one another. The
// first folder to have a path wins. Leaving out the rest keeps them from spoiling the cache key.
Files headers_for(const std::string& text, const std::vector<fs::path>& folders);

}  // namespace warpschool::toolchain
