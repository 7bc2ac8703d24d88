#pragma once

#include <unordered_map>
#include <vector>

#include "simulator/checks/lost_update.h"
#include "simulator/checks/mark.h"
#include "simulator/checks/ordering.h"
#include "simulator/checks/race.h"
#include "simulator/machine/zeroed_array.h"

namespace warpschool::checks {

// race, in shared and global memory. For each word it remembers the last write and two reads, and
// asks Ordering whether they come before a new access.
class RaceCheck final : public Check {
 public:
  using Check::Check;

  bool watches_accesses() const override { return true; }
  void on_launch_begin(const machine::LaunchContext& launch) override;
  void on_access(const machine::MemoryAccess& access) override;
  void on_fence(const machine::Place& place, machine::LaneMask lanes,
                machine::Scope scope) override;
  void on_warp_sync(const machine::Place& place, machine::LaneMask members) override;
  void on_barrier(const machine::Place& place, const machine::BarrierPassage& passage) override;
  void on_launch_end(std::span<const machine::Tally> tallies) override;

 private:
  // Apart, so that memory which is only read or only written pays for nothing else.
  struct Shadow {
    explicit Shadow(uint64_t bytes);

    machine::ZeroedArray<Mark> writes;
    machine::ZeroedArray<Mark>
        first_reads;  // Kept for as long as it is not ordered before the rest.
    machine::ZeroedArray<Mark> last_reads;
    Stamp last_write = 0;
    Stamp last_read = 0;
    Stamp last_second_read = 0;
  };

  struct Visit;

  Shadow& shadow_of(const machine::MemoryAccess& access);
  Manner manner_of(const machine::MemoryAccess& access) const;
  void synchronise(const machine::MemoryAccess& access, bool releasing);
  template <typename Action>
  static void for_each_word(const Visit& visit, Action action);
  void follow_update(const Visit& visit);
  void visit_read(const Visit& visit);
  void visit_write(const Visit& visit);
  bool conflicts(Mark earlier, Mark later, bool both_write);
  bool conflicts_with_write(const Visit& visit, Mark write, Mark later);
  bool stores_same_value(const Visit& visit, unsigned lane, Mark earlier, Mark later) const;
  Race& note_race(const Visit& visit, Mark earlier, bool earlier_writes, Mark later,
                  bool same_value);

  Ordering ordering_;
  PendingUpdate update_;
  std::unordered_map<uint64_t, std::pair<machine::Address, Shadow>> global_;  // By serial.
  std::vector<std::unique_ptr<Shadow>> shared_;                               // By residence.
  std::vector<Race> races_;
  std::vector<uint64_t> race_keys_;  // The pair of sites and the severity of each race.
  size_t latest_race_ = 0;
};

}  // namespace warpschool::checks
