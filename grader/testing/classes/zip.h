#pragma once

#include <string>
#include <vector>

namespace warpschool::classes {

struct ZipEntry {
  std::string path;
  std::string bytes;  // Of a link, its target.
  bool is_link = false;
};

// Takes any path, however ill-advised.
std::string zip_of(const std::vector<ZipEntry>& entries);

}  // namespace warpschool::classes
