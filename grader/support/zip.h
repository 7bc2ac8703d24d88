#pragma once

#include <string>
#include <vector>

namespace warpschool::support {

struct ZipEntry {
  std::string name;
  std::string bytes;  // Of a link, its target.
  bool is_link = false;
  int mode = 0644;
};

// Takes any name, however ill-advised. Throws a ToolError if it cannot be made.
std::string zip_of(const std::vector<ZipEntry>& entries);

}  // namespace warpschool::support
