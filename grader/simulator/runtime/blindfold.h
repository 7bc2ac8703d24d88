#pragma once

#include <set>
#include <span>
#include <vector>

#include "simulator/runtime/guest.h"

namespace warpschool::runtime {

// Keeps the device's data from host code, to learn whether a result depends on the host's seeing
// it. The host gets decoy bytes, which turn into the true ones when they come back unchanged. So a
// program that only moves data works as before, and one that computes on the host does not.
class Blindfold {
 public:
  // From now on, the host may see this many bytes as they are: flags, counts and partial sums.
  void allow(uint64_t bytes);
  // Takes the range out of the allowance, if it fits. A flag may be polled for nothing, for a
  // while.
  bool may_see(Range range);

  void hide(std::span<std::byte> bytes);
  // Restores runs of 8 bytes or more, or all of a shorter `bytes`. Returns the part of `bytes` from
  // the first that it restored to the last.
  std::span<std::byte> reveal(std::span<std::byte> bytes) const;

 private:
  std::vector<std::byte> hidden_;  // The decoy of a byte depends on its place here alone.
  std::set<size_t> ends_;          // Of the pieces that it consists of.
  uint64_t allowance_ = 0;
  uint32_t polls_left_ = 0;
  std::set<Address> seen_;
};

}  // namespace warpschool::runtime
