#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "results/finding.h"
#include "support/files.h"

namespace warpschool::toolchain {

// What `ptxas -v` says of one kernel. For the simulator, that is on sm_80.
struct KernelResources {
  std::string symbol;  // As the PTX spells it.
  uint32_t registers = 0;
  uint32_t shared_bytes = 0;
  uint32_t stack_bytes = 0;
  uint32_t spill_store_bytes = 0;
  uint32_t spill_load_bytes = 0;

  bool operator==(const KernelResources&) const = default;
};

// Code for the simulator takes the quick route where it can, and the full one on any doubt or
// error. On the quick route nvcc reads only those declarations of its headers that the source can
// reach, and an edit in device code reuses the host's library. The results are the same.
enum class Route : uint8_t { kQuick, kFull };

struct Compiled {
  // The library, program, cubin or PTX file, in the cache. Empty if the compile failed, and then
  // there is an error among the findings or a missing symbol or library.
  fs::path file;
  std::string ptx;  // Of a single source: a library, a cubin or PTX.
  std::vector<KernelResources> kernels;
  std::vector<results::Finding> findings;  // Errors and warnings, all of kind compile-error.
  // The user's own files: the path in PTX `.file` lines and debug information, then their name.
  std::map<std::string, std::string> own_files;
  // What a program needs of CUDA and the linker did not find: "cublasCreate_v2", "cublas".
  std::vector<std::string> missing_symbols;
  std::vector<std::string> missing_libraries;
  bool from_cache = false;
  Route route = Route::kFull;
  // Only from the quick route: line n in the library's debug information is line host_lines[n].
  std::vector<int> host_lines;

  bool succeeded() const { return !file.empty(); }
};

}  // namespace warpschool::toolchain
