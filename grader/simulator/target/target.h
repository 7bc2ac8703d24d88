#pragma once

#include <string>
#include <string_view>

#include "results/finding.h"

// The GPU that code is compiled for and simulated on.
namespace warpschool::target {

// These hold for every target.
inline constexpr uint32_t kSectorBytes = 32;
inline constexpr uint32_t kMaxThreadsPerBlock = 1024;
inline constexpr results::Dim3 kMaxBlock{1024, 1024, 64};
inline constexpr results::Dim3 kMaxGrid{2147483647, 65535, 65535};
inline constexpr uint32_t kSharedPerBlock = 48 << 10;  // Unless the program asks for more.
inline constexpr uint32_t kRegisters = 65536;          // Of a multiprocessor.
// Few, so that grids which are sized to fill the device are quick to simulate.
inline constexpr uint32_t kMultiprocessors = 16;

// What one multiprocessor holds at a time.
struct Multiprocessor {
  uint32_t threads = 0;
  uint32_t blocks = 0;
  uint32_t shared_bytes = 0;
  uint32_t reserved_shared_bytes = 0;  // The system's, in each block.

  uint32_t most_shared_per_block() const { return shared_bytes - reserved_shared_bytes; }
};

struct Target {
  std::string_view name;  // As nvcc and PTX spell it.
  int capability = 0;
  Multiprocessor multiprocessor;

  std::string virtual_name() const { return "compute" + std::string(name.substr(name.find('_'))); }
};

inline constexpr Target kDefault{"sm_80", 80, {2048, 32, 164 << 10, 1024}};

}  // namespace warpschool::target
