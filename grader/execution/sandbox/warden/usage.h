#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <vector>

#include "support/files.h"

namespace warpschool::warden {

struct Usage {
  std::chrono::milliseconds cpu_time{0};
  uint64_t resident_bytes = 0;
  uint64_t nameless_file_bytes = 0;  // In memfds, and in files that were removed while open.
  uint64_t tasks = 0;
};

// What the processes of a session use now, and the time of the children that they have waited for.
Usage usage_of_session(pid_t session);

// The space that a folder takes, or the greatest number if a part of it cannot be read.
uint64_t size_of_folder(const fs::path& folder);

// Our own children, among them the orphans that we have adopted.
std::vector<pid_t> our_children();

std::vector<int> our_descriptors();

}  // namespace warpschool::warden
