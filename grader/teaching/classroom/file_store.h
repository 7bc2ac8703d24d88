#pragma once

#include <string>

#include "support/files.h"

namespace warpschool::classroom {

// Students' files on disk, each under its digest, so that memory does not grow with the class.
class FileStore {
 public:
  explicit FileStore(fs::path folder) : folder_(std::move(folder)) {}

  std::string put(std::string_view bytes) const;
  // The empty digest stands for an empty file.
  std::string get(const std::string& digest) const;

 private:
  fs::path folder_;
};

}  // namespace warpschool::classroom
