#pragma once

#include <string>
#include <vector>

namespace warpschool::authoring {

struct ZipEntry {
  std::string name;
  std::string bytes;
  int mode = 0644;
};

// Throws a ToolError if it cannot be made.
std::string zip_of(const std::vector<ZipEntry>& entries);

}  // namespace warpschool::authoring
