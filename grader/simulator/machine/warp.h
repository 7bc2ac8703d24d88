#pragma once

#include <array>
#include <vector>

#include "simulator/machine/async_state.h"
#include "simulator/machine/local_memory.h"
#include "simulator/machine/registers.h"

namespace warpschool::machine {

struct Block;
class Grid;

inline constexpr uint32_t kMaxAccessWidth = 32;
// What the lanes of one request move: `width` bytes each, one lane after another.
using LaneBytes = std::array<std::byte, size_t{kWarpSize} * kMaxAccessWidth>;

// Lanes that are at the same instruction and are not running.
struct Path {
  enum class State : uint8_t {
    kReady,
    kYielded,    // Spinning, so the others go first.
    kGathering,  // At a warp-wide instruction, for the rest of its mask.
    kAtBarrier,
    kAtClusterBarrier,
    kAtWarpgroup,  // For the other warps to commit the wgmma that these wait for.
  };
  uint32_t pc = 0;  // Where they go on. Those that wait, wait at the instruction before.
  LaneMask lanes = 0;
  State state = State::kReady;
};

struct CallFrame {
  uint32_t routine = 0;
  uint32_t first_plot = 0;  // Its argument area.
  uint32_t return_pc = 0;
  Site outer_site = kNoSite;
  bool saved_registers = false;
  const std::vector<ArgumentSpan>* results = nullptr;  // In the caller's argument area.
};

struct CallStack {
  std::vector<CallFrame> frames;
  std::vector<SavedRegister> saved;
};

// A cp.async whose data has been read and not yet delivered.
struct PendingCopy {
  Site site = kNoSite;
  uint32_t width = 0;
  LaneMask lanes = 0;
  Lanes32 groups{};  // How many commits each lane had made before it.
  Lanes64 destinations{};
  LaneBytes data{};
  std::array<Taint, 4> taints{};  // For each four bytes.
  LaneMask reading = 0;           // The lanes that read all their bytes.
};

// Loads whose first has checked them all. See load_series.h.
struct OpenSeries {
  const Shape* shape = nullptr;      // Null if there is none.
  const std::byte* bytes = nullptr;  // The lowest that the first reads.
  uint64_t steps = 0;                // That each costs more.
};
inline constexpr size_t kMostOpenSeries = 8;

// 32 threads, each with its own program counter. Those that share one run together.
class Warp {
 public:
  Warp(Grid& owner, Block& home, uint32_t index, LaneMask threads);

  // Starts its threads afresh, for the block that `block` now stands for.
  void restart();

  // Makes the ready path of lowest rank the running one. False if none is ready.
  bool select();
  // Each takes running lanes out of the running path, unless all of it jumps.
  void jump(LaneMask lanes, uint32_t target);
  void suspend(LaneMask lanes, Path::State state);
  void exit(LaneMask lanes);
  // As `suspend`, for all the lanes of a collective that is being completed.
  void hold(LaneMask lanes, Path::State state);
  // Makes these lanes ready, where they are in that state.
  void wake(LaneMask lanes, Path::State state);

  LaneMask lanes_in(Path::State state) const {
    LaneMask lanes = 0;
    for (const Path& path : paths) lanes |= path.state == state ? path.lanes : 0;
    return lanes;
  }
  const Instruction& instruction_awaited(const Path& path) const;
  // The suspended lanes, grouped by the instruction and the site at which they wait.
  void list_waiters(Path::State state, std::vector<Waiters>& waiters) const;

  // Notes a read that another thread may be expected to change.
  void note_poll(Space space);
  // Tells the observers if any of `lanes` is undefined in the register.
  void use(Slot slot, LaneMask lanes, Use how) {
    if ((registers.taint(slot).lanes & lanes) != 0) use(registers.taint(slot, lanes), how);
  }
  void use(Taint taint, Use how);
  [[noreturn]] void stop(Stop::Cause cause, LaneMask lanes, std::string text = {}) const;
  [[noreturn]] void stop(const Misuse& misuse, unsigned lane) const;

  Grid& grid;
  Block& block;
  Place place;
  Registers registers;
  const LaneMask present;  // The lanes that have a thread.
  LaneMask live = 0;

  LaneMask running = 0;
  uint32_t pc = 0;          // Of the instruction after the one being executed.
  uint32_t rival_rank = 0;  // The lowest among the ready paths.
  std::vector<Path> paths;

  // Since the last backward branch: a loop that polls and changes nothing is a spin.
  bool polled = false;
  bool changed_memory = false;
  bool polled_this_turn = false;

  const Instruction* last_barrier = nullptr;
  LaneMask at_last_barrier = 0;

  std::array<OpenSeries, kMostOpenSeries> series;
  LocalMemory local;
  std::array<CallStack, kWarpSize> stacks;
  std::array<Site, kWarpSize> call_sites{};  // The innermost call in the user's code.

  std::vector<PendingCopy> copies;
  uint32_t bytes_in_flight = 0;  // That those have read.
  Lanes32 commits{};
  uint64_t executed = 0;  // Instructions, since the start of its block.
  // Made when first needed, so that a warp that has no use for it starts quickly.
  AsyncState& async() { return async_ ? *async_ : *(async_ = std::make_unique<AsyncState>()); }
  const AsyncState* async_if_any() const { return async_.get(); }

 private:
  void add_path(Path path);

  std::unique_ptr<AsyncState> async_;
};

}  // namespace warpschool::machine
