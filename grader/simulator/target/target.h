#pragma once

#include <array>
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
  // The most, unless the program asks for twice as many. 0: no clusters.
  uint32_t cluster_blocks = 0;

  std::string_view version() const { return name.substr(name.find('_') + 1); }
  // Whether a card can run its code. The "a" of sm_90a means: on that architecture alone.
  bool runs_on(int card) const { return card == capability || !name.ends_with('a'); }
};

inline constexpr Target kDefault{"sm_80", 80, {2048, 32, 164 << 10, 1024}};
inline constexpr Target kHopper{"sm_90a", 90, {2048, 32, 228 << 10, 1024}, 8};
inline constexpr std::array kTargets{&kDefault, &kHopper};

// Null if no target has that name.
const Target* find(std::string_view name);
// "sm_80 and sm_90a"
std::string names();

}  // namespace warpschool::target
