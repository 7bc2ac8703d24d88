#pragma once

#include <chrono>
#include <cstdint>
#include <vector>

#include "support/files.h"

namespace warpschool::sandbox {

inline constexpr uint64_t kMebibyte = uint64_t{1} << 20;

// Each limit covers the child and all its descendants together. Zero means no limit.
struct Limits {
  std::chrono::milliseconds wall_time{0};
  std::chrono::milliseconds cpu_time{0};
  uint64_t memory_bytes = 0;  // Resident: CUDA reserves far more address space than it uses.
  uint64_t tasks = 0;         // Processes and threads.
  uint64_t file_bytes = 0;    // Of any one file, a memfd included.
  uint64_t scratch_bytes = 0;
  uint64_t output_bytes = 0;  // Captured standard output and error together.
};

// What a child may do. It can never use the network, or signal or trace a process outside.
struct Policy {
  // Files and folders to read and execute, besides the program itself and the system's programs and
  // libraries. A root grader gives the child a user of its own only if that user can reach them
  // all, so copy private files, such as a library from the cache, into `scratch` instead.
  std::vector<fs::path> readable;
  // The one folder to write in, if any. It serves one child at a time.
  fs::path scratch;
  bool scratch_is_disposable = false;  // If so, it is removed should the grader be killed.
  bool may_create_processes = false;   // Threads are always allowed.
  bool may_use_gpu = false;
  // False for the user's own program and for trusted tools: only the limits apply.
  bool confined = true;
  Limits limits;
};

}  // namespace warpschool::sandbox
