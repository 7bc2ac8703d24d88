#pragma once

#include <cstdint>

namespace warpschool::results {

// A GPU may run the blocks of a launch in any order. These are the ones that the simulator has.
enum class BlockOrder : uint8_t {
  kForward,
  kReversed,
  kInTurns,  // A block makes way for the next after each volatile or atomic read of global memory.
};

}  // namespace warpschool::results
