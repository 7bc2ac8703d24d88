#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "simulator/checks/mark.h"
#include "simulator/checks/ordering.h"

namespace warpschool::checks {

inline constexpr unsigned kWarpgroupThreads = 4 * machine::kWarpSize;

// The order of bulk copies and wgmma. Each comes after what its thread has done and seen, and is
// over only for those who have waited for it, or have heard from a thread that has.
// As with Ordering, every call is about the block last entered.
class AsyncOrder {
 public:
  struct Access {
    Stamp stamp = 0;
    machine::Engine engine = machine::Engine::kCopy;
    machine::AccessKind kind = machine::AccessKind::kLoad;
    machine::Operation operation = 0;
  };

  explicit AsyncOrder(Ordering& ordering) : ordering_(ordering) {}

  void begin_launch();
  // Returns a stamp that no other such access has.
  Stamp start(const machine::BulkAccess& access);
  const Access& at(Stamp stamp);
  void await(unsigned thread, machine::Operation operation);
  bool is_over(Stamp stamp, unsigned thread);

  void fence(const machine::Place& place, machine::LaneMask lanes);
  // Whether a proxy fence lies between a thread's write to shared memory and what `lane` starts.
  bool is_fenced(Mark write, const machine::Place& place, unsigned lane);

  void meet(const machine::Place& place);
  // Whether the write is by this warpgroup, and came before its warps last met at a wgmma.
  bool precedes_meeting(Mark write, const machine::Place& place) const;

 private:
  struct Wait {
    Stamp stamp = 0;
    unsigned thread = 0;
  };
  struct Fence {
    Stamp stamp = 0;
    Stamp last_sync = 0;  // What its warp did before this, and others before `last_news`, counts.
    Stamp last_news = 0;
    uint32_t block = 0;
    uint32_t warp = 0;
    machine::LaneMask lanes = 0;
  };
  struct Fences {
    Stamp forgotten = 0;  // Those up to this one have made room.
    std::vector<Fence> list;
  };

  Fences& fences_of(const machine::Place& place);

  Ordering& ordering_;
  std::vector<Access> accesses_;  // By stamp.
  size_t latest_found_ = 0;
  std::unordered_map<machine::Operation, std::vector<Wait>> waits_;
  std::vector<Fences> fences_;  // Of each cluster, by its first residence.
  std::map<std::pair<uint32_t, uint32_t>, Stamp> meetings_;  // By residence and warpgroup.
};

}  // namespace warpschool::checks
