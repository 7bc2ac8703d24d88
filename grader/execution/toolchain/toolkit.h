#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/files.h"

namespace warpschool::toolchain {

// A CUDA toolkit whose nvcc has passed a trial compile in the sandbox.
struct Toolkit {
  fs::path nvcc;
  std::string version;  // "13.0.88"
  fs::path host_compiler;
  std::vector<fs::path> folders;  // All that a compile needs to read, a few files too.
  std::string identity;           // Changes when either compiler does.
};

// Takes GRADER_NVCC, else the first nvcc that works from the PATH, the conda environment and
// /usr/local/cuda. Starts no process once the answer is in `cache`. Throws a ToolError that says
// what to install.
Toolkit find_toolkit(const fs::path& cache);

// The compiler that built the grader, whose C++ library the grader has loaded, else the toolkit's.
fs::path plugin_compiler(const Toolkit& toolkit);

// A text that changes when the program is replaced.
std::string identity_of(const fs::path& program);

// The folders of a compiler's installation that it reads while it works.
std::vector<fs::path> folders_of(const fs::path& compiler);

// A program such as "cuobjdump" or "nvdisasm", from beside nvcc or the PATH.
std::optional<fs::path> find_tool(const Toolkit& toolkit, const std::string& name);

}  // namespace warpschool::toolchain
