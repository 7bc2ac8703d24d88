#pragma once

#include <algorithm>
#include <array>
#include <deque>
#include <memory>
#include <vector>

#include "simulator/checks/sync_graph.h"
#include "simulator/machine/observer.h"

namespace warpschool::checks {

// Which earlier accesses are ordered before those that a thread makes now: by program order,
// barriers, gates, __syncwarp, and fences followed by a write that it has seen, transitively.
// Threads are numbered within their block, and every call is about the block last entered.
class Ordering {
 public:
  // True if stamps have started again from the beginning, which makes all older ones meaningless.
  bool begin_launch();
  bool is_in(const machine::Place& place) const {
    return block_ && block_->index == place.block_index;
  }
  void enter(const machine::Place& place) {
    if (!is_in(place)) switch_to(place);
  }

  Stamp now() const { return now_; }
  Stamp tick();
  Stamp launch_start() const { return launch_start_; }
  // Since then only this block has run.
  Stamp turn_start() const { return turns_.back().start; }
  // Or else the start of the block.
  Stamp last_barrier() const { return block_->last_barrier; }
  Stamp block_start() const { return block_->start; }
  uint32_t block_at(Stamp stamp) const { return turn_at(stamp).block; }
  // When the warp's lanes last met, and when one of them last learnt anything of another warp.
  Stamp last_sync(unsigned warp) { return warp_state(warp).last_sync; }
  Stamp last_news(unsigned warp) { return std::max(warp_state(warp).last_news, last_barrier()); }

  // Whether what thread `earlier` did at `stamp`, in this launch, is ordered before `thread`.
  // A read needs less: only to be known to be over.
  bool precedes(Stamp stamp, unsigned earlier, unsigned thread, bool is_read = false);
  // An mbarrier.init needs less too: fence.mbarrier_init, and then an arrival of any kind.
  bool knows_of_init(Stamp stamp, unsigned earlier, unsigned thread);

  // For each warp of the block, a stamp before which all that it did is ordered before all lanes of
  // this one, as far as `precedes` has found out. It lasts until another block is entered.
  using ByWarp = std::array<Stamp, machine::kMaxWarps>;
  const ByWarp& known_to(unsigned warp);

  void fence(unsigned warp, machine::LaneMask lanes, machine::Scope scope);
  void sync_warp(unsigned warp, machine::LaneMask members);
  void pass_barrier(const machine::BarrierPassage& passage);

  void arrive(const machine::Place& place, machine::LaneMask lanes, machine::Gate gate,
              machine::Arrival arrival);
  void pass(const machine::Place& place, machine::LaneMask lanes, machine::Gate gate);
  // Tells the lanes that reads are over. They acquire the rest at their next fence.
  void pass_relaxed(const machine::Place& place, machine::LaneMask lanes, machine::Gate gate);
  // These two need no block to have been entered.
  void end_phase(const machine::Place& place, machine::Gate gate);
  void signal(const machine::Place& place, machine::Operation operation, machine::Gate gate);
  // Whether the thread knows of the signal of an operation that started at `stamp`.
  bool has_seen_signal(machine::Operation operation, Stamp stamp, unsigned thread);

  // For atomic and volatile accesses. A write releases nothing unless a fence came before it.
  bool has_fenced() const { return block_->has_fenced; }
  bool has_fenced(unsigned thread) const;
  bool anything_released() const { return !graph_.empty(); }
  void release(machine::Address address, unsigned thread);
  void acquire(machine::Address address, unsigned thread);
  bool has_acquired(machine::Address address, unsigned thread);

 private:
  // Of a thread, a warp or a block.
  struct Knowledge {
    std::array<Stamp, 3> fenced{};        // By scope: what came before this can be released.
    std::array<bool, 3> fence_pending{};  // A member has fenced since the members last met.
    SyncGraph::Links acquired;

    void meet(Stamp stamp);
  };
  struct ThreadState : Knowledge {
    Stamp inits_fenced = 0;
    SyncGraph::Links observed;  // By relaxed tests since its last fence.
  };
  struct WarpState : Knowledge {
    Stamp last_full_sync = 0;
    Stamp last_sync = 0;
    Stamp last_news = 0;
    // [lane][other]: up to when the other's accesses are ordered before the lane's.
    std::unique_ptr<std::array<std::array<Stamp, machine::kWarpSize>, machine::kWarpSize>> pairs;
    std::vector<ThreadState> threads;  // Empty until one of them fences or acquires.
  };
  struct BlockState : Knowledge {
    uint64_t index = 0;
    uint64_t cluster = 0;
    uint32_t rank = 0;
    Stamp start = 0;
    Stamp last_barrier = 0;
    bool has_fenced = false;
    std::vector<WarpState> warps;
    std::vector<ByWarp> known;  // Empty while there is no graph.
  };
  struct Turn {
    Stamp start = 0;
    uint32_t block = 0;
    uint32_t cluster = 0;
  };
  // A search of the graph that succeeded, as it always will from now on.
  struct Answer {
    SyncGraph::Subject subject = 0;
    uint64_t asker = 0;
    Stamp stamp = 0;
    uint32_t subjects = 0;

    bool operator==(const Answer&) const = default;
  };

  void switch_to(const machine::Place& place);
  const Turn& turn_at(Stamp stamp) const;
  bool precedes_whole_warp(Stamp stamp, unsigned earlier, unsigned warp);
  bool knows(std::span<const SyncGraph::Subject> subjects, Stamp stamp, unsigned thread);
  void publish(SyncGraph::Node node, unsigned thread, size_t level, size_t scope, Stamp stamp);
  WarpState& warp_state(unsigned warp);
  ThreadState& thread_state(unsigned thread);
  std::array<const SyncGraph::Links*, 3> links_of(unsigned thread);
  void gather_links(WarpState& warp, machine::LaneMask lanes);
  void pass_partial_barrier(const machine::BarrierPassage& passage);
  void release_to(SyncGraph::Node node, unsigned thread);
  uint64_t location_of(machine::Address address) const;

  Stamp now_ = 0;
  Stamp launch_start_ = 0;
  std::vector<Turn> turns_;
  std::deque<BlockState> blocks_;  // By residence.
  BlockState* block_ = nullptr;
  SyncGraph graph_;
  uint32_t scopes_published_ = 0;  // One bit each.
  std::array<Answer, 1024> answers_{};
};

}  // namespace warpschool::checks
