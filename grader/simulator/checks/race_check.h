#pragma once

#include <set>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "simulator/checks/full_phase.h"
#include "simulator/checks/lost_update.h"
#include "simulator/checks/mark.h"
#include "simulator/checks/neighbour_watch.h"
#include "simulator/checks/ordering.h"
#include "simulator/checks/race_log.h"
#include "simulator/checks/shadow.h"
#include "simulator/machine/word.h"

namespace warpschool::checks {

// race, in shared and global memory. For each word it remembers the last write and two reads, and
// asks Ordering whether they come before a new access. race_check_words.cc compares the words,
// race_check_flags.cc follows flags, and race_check_async.cc has Hopper's part.
class RaceCheck final : public Check {
 public:
  using Check::Check;

  bool watches_accesses() const override { return true; }
  void on_launch_begin(const machine::LaunchContext& launch) override;
  void on_access(const machine::MemoryAccess& access) override;
  void on_load_series(const machine::MemoryAccess& first, const machine::Series& series) override;
  void on_fence(const machine::Place& place, machine::LaneMask lanes,
                machine::Scope scope) override;
  void on_warp_sync(const machine::Place& place, machine::LaneMask members) override;
  void on_barrier(const machine::Place& place, const machine::BarrierPassage& passage) override;
  void on_bulk_access(const machine::BulkAccess& access) override;
  void on_arrival(const machine::Place& place, machine::LaneMask lanes, machine::Gate gate,
                  machine::Arrival arrival) override;
  void on_phase_end(const machine::Place& place, machine::Gate gate) override;
  void on_passage(const machine::Place& place, machine::LaneMask lanes,
                  machine::Gate gate) override;
  void on_relaxed_passage(const machine::Place& place, machine::LaneMask lanes,
                          machine::Gate gate) override;
  void on_signalled(const machine::Place& place, machine::Operation operation,
                    machine::Gate gate) override;
  void on_awaited(const machine::Place& place, machine::LaneMask lanes,
                  machine::Operation operation) override;
  void on_proxy_fence(const machine::Place& place, machine::LaneMask lanes) override;
  void on_warpgroup_meeting(const machine::Place& place) override;
  void on_block_begin(const machine::Place& place) override;
  void on_block_end(const machine::Place& place) override;
  void on_launch_end(std::span<const machine::Tally> tallies) override;

  bool has_found_any() const { return !races_.empty(); }
  // Between launches: gives back the memory of the marks, which only saves setting it up again.
  void release_marks();

 private:
  static constexpr uint32_t kWordSize = machine::kWordSize;

  // A word that a block has read with an atomic or volatile access, and another block had written.
  struct News {
    Stamp written = 0;
    machine::Place place;
  };

  struct Visit;
  struct Settled;
  class BulkVisit;

  bool defers_at_once(const machine::MemoryAccess& access, const machine::Series* series = nullptr);
  void check(const machine::MemoryAccess& access);
  Shadow& shadow_of(const machine::Place& place, const machine::Region& region);
  Stamp horizon_of(const Shadow& shadow, machine::Space space) const;
  bool is_unfinished(Mark earlier, bool later_is_atomic, unsigned thread);
  Race::Side side_of(Mark mark, bool writes);
  Manner manner_of(const machine::MemoryAccess& access) const;
  void synchronise(const machine::MemoryAccess& access, bool releasing);
  template <typename Action>
  static void for_each_word(const Visit& visit, machine::LaneMask lanes, Action action);
  void follow_update(const Visit& visit);
  void note_news(const Visit& visit);
  machine::Site flag_after(Mark earlier, const machine::Place& later) const;
  Settled settled_for(const Visit& visit);
  ShapedMarks shaped_marks(const Visit& visit) const;
  static bool is_settled_at_once(const Visit& visit, const Settled& is_settled, bool with_reads);
  void visit_read(const Visit& visit);
  void visit_write(const Visit& visit);
  bool conflicts(Mark earlier, Mark later, bool both_write, bool earlier_reads);
  bool conflicts_with_write(const Visit& visit, Mark write, Mark later);
  bool stores_same_value(const Visit& visit, unsigned lane, Mark earlier, Mark later) const;
  Race& note_race(const Visit& visit, Mark earlier, bool earlier_writes, Mark later,
                  bool same_value);

  Ordering ordering_;
  AsyncOrder async_{ordering_};
  NeighbourWatch neighbours_{ordering_, async_};
  PendingUpdate update_;
  FullPhase phase_;
  News news_;
  std::unordered_map<uint64_t, std::pair<machine::Address, Shadow>> global_;  // By serial.
  std::vector<std::unique_ptr<Shadow>> shared_;                               // By residence.
  // The latest that were looked up, by serial.
  std::array<std::pair<uint64_t, Shadow*>, 8> recent_{};
  bool may_open_ = false;  // See Shadow::is_open.
  RaceLog races_;
  // Pairs of lines whose race has been reported, so that later launches need no rehearsal.
  std::set<std::tuple<const machine::Program*, machine::Site, machine::Site>> reported_;
};

}  // namespace warpschool::checks
