#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "simulator/machine/block.h"
#include "simulator/machine/shape.h"

namespace warpschool::machine {

class Claimant;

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

  void absorb(const OriginCodes& other);
  // Further origins then get no code.
  bool is_full() const;

 private:
  std::vector<Origin> origins_;
};

// What the warps of one launch have in common, or those of its blocks that one thread runs.
class Grid {
 public:
  Grid(DeviceState& owner, const Program& code, const LaunchRequest& launch,
       std::span<Observer* const> observers, Claimant* side_by_side = nullptr);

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

  void notify_series(const MemoryAccess& first, const Series& series) const {
    for (Observer* observer : access_observers_) observer->on_load_series(first, series);
  }

  // Comes before a region's bytes or states are touched.
  void claim(const MemoryAccess& access, const Block& block) const {
    if (claimant && access.region.allocation) claim_global(access, block);
  }
  // Comes before whatever depends on the blocks that have run so far, or changes what later ones
  // see.
  void require_order() const;

  // The record of this instruction at this site.
  Tally& tally(uint32_t pc, Site site) {
    Tally& current = tallies_[pc];
    if (current.site != site) exchange_tally(pc, site);
    return current;
  }
  // What is alike for all the instructions of a straight stretch.
  struct Passes {
    uint64_t warps = 0;
    uint64_t threads = 0;
    uint64_t overlapped_threads = 0;
    uint64_t overlapped_bytes = 0;

    void add(const Passes& other, uint64_t times = 1) {
      warps += other.warps * times;
      threads += other.threads * times;
      overlapped_threads += other.overlapped_threads * times;
      overlapped_bytes += other.overlapped_bytes * times;
    }
  };
  void tally_stretch(uint32_t pc, uint32_t count, const Passes& passes) {
    changes_[pc].add(passes);
    changes_[pc + count].add(passes, -1);
  }
  std::vector<Tally> tallies() const;
  uint64_t now(const Block& running) const { return steps + running.steps; }

  DeviceState& device;
  const Program& program;
  const LaunchRequest& request;
  Claimant* const claimant;  // Null unless blocks run side by side.
  uint64_t steps = 0;        // Of the blocks' turns that have ended.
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
  Shapes shapes;

 private:
  void claim_global(const MemoryAccess& access, const Block& block) const;
  void exchange_tally(uint32_t pc, Site site);

  std::span<Observer* const> observers_;
  std::vector<Observer*> access_observers_;
  std::vector<Tally> tallies_;
  // By how much each instruction's passes in stretches differ from those of the one before it.
  std::vector<Passes> changes_;
  std::map<std::pair<uint32_t, Site>, Tally> tallies_at_other_sites_;
};

}  // namespace warpschool::machine
