#pragma once

#include <array>
#include <optional>

#include "simulator/checks/mark.h"
#include "simulator/machine/observer.h"

namespace warpschool::checks {

// A volatile load that is followed by a store to the same address, with no branch between, is a
// read-modify-write and no wait for a flag. Fences do not make it one step. This remembers such a
// load until its store, if it read a write that nothing else orders before it.
class PendingUpdate {
 public:
  // Whether a store follows this load with no branch between them.
  static bool may_begin(const machine::Program& program, const machine::Place& load);

  void begin(const machine::MemoryAccess& load);
  void add(unsigned lane, Mark unordered_write) { writes_[lane] = unordered_write; }

  // The write that this lane's store may overwrite without having seen it.
  std::optional<Mark> lost_to(const machine::MemoryAccess& store, unsigned lane) const;

 private:
  machine::Place place_;
  machine::Lanes64 addresses_{};
  std::array<std::optional<Mark>, machine::kWarpSize> writes_;
};

}  // namespace warpschool::checks
