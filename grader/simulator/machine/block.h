#pragma once

#include <array>
#include <map>
#include <memory>
#include <vector>

#include "simulator/machine/warp.h"

namespace warpschool::machine {

inline constexpr unsigned kBarrierCount = 16;

struct BarrierState {
  uint32_t arrived = 0;  // One bit a warp.
  uint32_t waiting = 0;  // One bit a warp.
  uint32_t arrivals = 0;
  uint32_t threads = 0;  // How many it waits for; 0 for the whole block.
};

struct Cluster;

// The state of one unfinished block. It is used again for a later block of the launch.
struct Block {
  Block(Grid& grid, Cluster& home, uint32_t number);

  void restart(uint64_t block_index, Dim3 block_id);

  Cluster& cluster;
  const uint32_t residence;
  const uint32_t rank;
  uint64_t index = 0;
  Dim3 id;
  std::vector<std::unique_ptr<Warp>> warps;
  uint32_t live_warps = 0;  // One bit a warp.
  std::array<BarrierState, kBarrierCount> barriers;
  uint32_t barriers_in_use = 0;  // One bit a barrier.
  uint32_t barriers_passed = 0;  // By all its live warps together.
  uint64_t steps = 0;            // These two are of its present turn.
  bool polled_global = false;
  uint32_t short_turns = 0;  // How many more of its turns end at a poll of global memory.

  std::vector<std::byte> shared_bytes;
  std::vector<ByteState> shared_states;
  std::vector<Region> shared_regions;             // By plot.
  std::map<uint32_t, Transactions> transactions;  // By the offset of their mbarrier.
};

// Blocks that are resident together. In a launch without clusters, each is a single block.
struct Cluster {
  Cluster(Grid& grid, uint32_t first_residence);

  void restart(const Grid& grid, uint64_t cluster_index);

  const Dim3 shape;
  uint64_t index = 0;
  std::vector<std::unique_ptr<Block>> blocks;  // By rank.
  bool barrier_in_use = false;
};

}  // namespace warpschool::machine
