#pragma once

#include <functional>
#include <map>

#include "simulator/machine/observer.h"

namespace warpschool::checks {

// The loads of a race between one line's loads and another's stores. Surplus threads often load a
// clamped index and drop the value, and then it does not matter which access came first.
class RacingLoads {
 public:
  struct Thread {
    uint64_t block = 0;
    unsigned thread = 0;

    bool operator==(const Thread&) const = default;
  };

  void add(machine::Site site, uint64_t reading_block, Thread writer, machine::Address address,
           uint32_t width);
  // The race has some other pair of accesses too.
  void give_up();

  // Whether the launch has written the word at an address in global memory.
  using WasWritten = std::function<bool(const machine::Allocation&, machine::Address)>;
  // Rehearses the first and the last few reading blocks. False unless that shows it.
  bool are_all_dropped(const machine::LaunchContext& launch, const WasWritten& was_written) const;

 private:
  using Writers = std::map<uint64_t, Thread>;  // By word.
  class Trail;

  machine::Site site_ = machine::kNoSite;
  std::map<uint64_t, Writers> blocks_;  // That read.
  bool has_given_up_ = false;
};

}  // namespace warpschool::checks
