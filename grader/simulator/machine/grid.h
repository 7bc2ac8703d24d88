#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "simulator/machine/block.h"

namespace warpschool::machine {

// Thrown to end a launch early.
struct Stopped {
  Stop stop;
};

// What outlives a launch.
struct DeviceState {
  DeviceMemory memory;
  uint64_t clock = 0;
  uint64_t heap_bytes = 0;  // Given out by malloc in kernels.
};

// Shared and local memory remember where an undefined value came from in its bytes' states.
class OriginCodes {
 public:
  // The state of a byte that a cp.async has yet to deliver.
  static constexpr auto kInFlight = static_cast<ByteState>(4);

  ByteState encode(Origin origin);
  // Nothing for a state that carries no origin.
  std::optional<Origin> decode(ByteState state) const;

 private:
  std::vector<Origin> origins_;
};

// What the warps of one launch have in common.
class Grid {
 public:
  Grid(DeviceState& owner, const Program& code, const LaunchRequest& launch,
       std::span<Observer* const> observers);

  template <typename Event, typename... Arguments>
  void notify(Event event, const Arguments&... arguments) const {
    for (Observer* observer : observers_) (observer->*event)(arguments...);
  }
  template <typename Question, typename... Arguments>
  bool any_says(Question question, const Arguments&... arguments) const {
    return std::ranges::any_of(observers_,
                               [&](auto* each) { return (each->*question)(arguments...); });
  }
  void notify_access(const MemoryAccess& access) const {
    for (Observer* observer : access_observers_) observer->on_access(access);
  }

  // The record of this instruction at this site.
  Tally& tally(uint32_t pc, Site site) {
    Tally& current = tallies_[pc];
    if (current.site != site) exchange_tally(pc, site);
    return current;
  }
  std::vector<Tally> tallies() const;
  uint64_t now(const Block& running) const { return steps + running.steps; }

  DeviceState& device;
  const Program& program;
  const LaunchRequest& request;
  uint64_t steps = 0;  // Of the blocks' turns that have ended.
  const LaunchContext context;
  bool is_followed = false;  // Some observer follows values.

  uint64_t span = 0;  // The most instructions that a warp of a finished block has executed.
  uint64_t requests = 0;
  Operation copies = 0;
  std::string output;
  OriginCodes origins;
  Address sync_workspace = 0;  // What grid.sync() counts in.
  std::vector<std::byte> parameters;
  std::vector<ByteState> parameter_states;
  std::vector<const Allocation*> last_allocations;  // That each instruction has touched.

 private:
  void exchange_tally(uint32_t pc, Site site);

  std::span<Observer* const> observers_;
  std::vector<Observer*> access_observers_;
  std::vector<Tally> tallies_;
  std::map<std::pair<uint32_t, Site>, Tally> tallies_at_other_sites_;
};

}  // namespace warpschool::machine
