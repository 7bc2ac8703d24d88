#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "simulator/machine/grid.h"

namespace warpschool::machine {

// How far a launch has come.
struct Standing {
  uint64_t started = 0;  // Blocks, like the next.
  uint64_t finished = 0;
  uint64_t last_finish = 0;  // The step.
  // Those under way, and vacant ones, which have no live warps.
  std::vector<std::unique_ptr<Cluster>> clusters;
};

// Looks at a launch now and then, and may end it by throwing.
class Supervisor {
 public:
  virtual ~Supervisor() = default;
  // `warp` has just run. Returns the step after which to look again.
  virtual uint64_t review(const Warp& warp, const Standing& standing) = 0;
};

// Gives turns to blocks and warps, in an order that depends on nothing but the program and its
// input. Both ways to run throw Stopped for a launch that ends early.
class Scheduler {
 public:
  Scheduler(Grid& grid, Supervisor& supervisor);

  void run_all();
  // By its place in the order of starting. False if it comes to wait for another.
  bool run_alone(uint64_t cluster);

  Stop completed(Stop stop);

 private:
  enum class Round : uint8_t { kStuck, kSpun, kProgressed };

  bool has_room() const;
  Cluster& start_cluster();
  bool take_turn(Cluster& cluster);
  bool take_turn(Block& block);
  void finish(const Block& block);
  Round run_round(Block& block);
  void run_warp(Warp& warp);
  [[noreturn]] void stop_at_deadlock(const Cluster& cluster) const;

  Grid& grid_;
  Supervisor& supervisor_;
  uint64_t cluster_size_;
  uint64_t next_review_ = 0;
  Standing standing_;
  std::vector<Cluster*> resident_;
  std::vector<Cluster*> vacant_;
};

// Runs every block on this thread, within the request's limit. Returns why it ended early, if it
// did.
std::optional<Stop> run_grid(Grid& grid);

}  // namespace warpschool::machine
