#pragma once

#include <array>
#include <optional>
#include <vector>

#include "simulator/machine/observer.h"

namespace warpschool::checks {

// The threads of one block.
struct BlockThreads {
  std::optional<uint64_t> block;
  std::array<machine::LaneMask, machine::kMaxWarps> warps{};

  // Starts afresh if the place is in another block. Returns the lanes that are new.
  machine::LaneMask add(const machine::Place& place, machine::LaneMask lanes) {
    if (block != place.block_index) *this = {place.block_index};
    const machine::LaneMask added = lanes & ~warps[place.warp];
    warps[place.warp] |= lanes;
    return added;
  }
};

// Counts distinct threads and blocks, and remembers only the unfinished blocks to do so.
class ThreadSet {
 public:
  void add(const machine::Place& place, machine::LaneMask lanes) {
    if (place.residence >= resident_.size()) resident_.resize(place.residence + 1);
    BlockThreads& block = resident_[place.residence];
    if (block.block != place.block_index) ++blocks_;
    threads_ += machine::lane_count(block.add(place, lanes));
  }

  uint64_t threads() const { return threads_; }
  uint64_t blocks() const { return blocks_; }

 private:
  std::vector<BlockThreads> resident_;
  uint64_t threads_ = 0;
  uint64_t blocks_ = 0;
};

}  // namespace warpschool::checks
