// The race check's part for gates, bulk copies and wgmma.
#include <algorithm>

#include "simulator/checks/race_check.h"

namespace warpschool::checks {

using machine::AccessKind;
using machine::kWarpSize;
using machine::LaneMask;
using machine::Place;
using machine::Space;

// Compares one bulk access with what each of its words remembers, and leaves its own marks.
class RaceCheck::BulkVisit {
 public:
  BulkVisit(RaceCheck& check, const machine::BulkAccess& access, Shadow& shadow, Stamp stamp)
      : check_(check),
        access_(access),
        shadow_(shadow),
        shared_(access.region.space == Space::kShared),
        start_(shared_ ? access.region.variable->offset : access.region.base % kWordSize),
        horizon_(check.horizon_of(shadow, access.region.space)),
        thread_(access.place.warp * kWarpSize + access.lane),
        mark_(stamp,
              access.engine == machine::Engine::kWgmma
                  ? thread_ / kWarpgroupThreads * kWarpgroupThreads
                  : thread_,
              Manner::kAsync, access.place.site) {}

  void visit(machine::Run run) {
    const uint64_t begin = start_ + run.offset;
    const uint64_t end = begin + run.size;
    for (uint64_t word = begin / kWordSize; word * kWordSize < end; ++word) {
      const uint32_t bytes =
          machine::lanes_below(std::min<uint64_t>(end - word * kWordSize, kWordSize));
      if (access_.kind == AccessKind::kLoad) {
        read(word, mark_.for_lane(0, bytes));
      } else {
        write(word, mark_.for_lane(0, bytes));
      }
    }
  }

 private:
  // Neighbouring words mostly have the same marks, so the latest that was in order is kept.
  void compare(uint64_t word, Mark earlier, bool writes, uint32_t bytes, Mark& cleared) {
    if (earlier.stamp < horizon_ || earlier == cleared || (earlier.bytes() & bytes) == 0) return;
    const bool atomic = access_.kind == AccessKind::kAtomic;
    const Manner manner = earlier.manner();
    bool unordered = false;
    if (manner == Manner::kAsync) {
      unordered = earlier.stamp != mark_.stamp && check_.is_unfinished(earlier, atomic, thread_);
    } else if (!atomic || manner < Manner::kFlag) {
      unordered = !check_.ordering_.precedes(earlier.stamp, earlier.thread(), thread_, !writes) &&
                  !(access_.is_barrier &&
                    check_.ordering_.knows_of_init(earlier.stamp, earlier.thread(), thread_));
    }
    if (unordered && manner == Manner::kCopied && access_.engine == machine::Engine::kWgmma &&
        check_.async_.precedes_meeting(earlier, access_.place)) {
      cleared = earlier;
      return note(word, earlier, writes, Race::Sort::kUnpromised);
    }
    if (unordered) return note(word, earlier, writes, Race::Sort::kUnordered);
    if (shared_ && access_.kind == AccessKind::kLoad && manner != Manner::kAsync &&
        manner != Manner::kCopied &&
        !check_.async_.is_fenced(earlier, access_.place, access_.lane)) {
      return note(word, earlier, writes, Race::Sort::kUnfenced);
    }
    cleared = earlier;
  }

  void read(uint64_t word, Mark mark) {
    compare(word, shadow_.writes[word], true, mark.bytes(), cleared_[0]);
    const Mark first = shadow_.first_reads[word];
    const bool superseded = first.stamp < horizon_ ||
                            (first.manner() == Manner::kAsync && first.thread() == mark.thread() &&
                             (shared_ || first.stamp >= check_.ordering_.turn_start()));
    (superseded ? shadow_.first_reads : shadow_.last_reads)[word] = mark;
    shadow_.last_read = mark.stamp;
    if (!superseded) shadow_.last_second_read = mark.stamp;
  }

  // The reads are forgotten, so that the next tile's readers find room.
  void write(uint64_t word, Mark mark) {
    compare(word, shadow_.writes[word], true, mark.bytes(), cleared_[0]);
    shadow_.writes[word] = mark;
    shadow_.last_write = mark.stamp;
    if (shadow_.last_read < horizon_) return;
    compare(word, shadow_.first_reads[word], false, mark.bytes(), cleared_[1]);
    compare(word, shadow_.last_reads[word], false, mark.bytes(), cleared_[2]);
    if (shared_ && access_.kind == AccessKind::kStore)
      shadow_.first_reads[word].stamp = shadow_.last_reads[word].stamp = 0;
  }

  void note(uint64_t word, Mark earlier, bool writes, Race::Sort sort) {
    const Place& place = access_.place;
    Race& race = check_.races_.find(earlier.site(), place.site, sort, [&] {
      const Buffer buffer = describe(check_.launch(), access_.region, {.type = access_.type});
      return Race{.earlier = check_.side_of(earlier, writes),
                  .later = {access_.kind, place.site, place.block_index, thread_, access_.engine},
                  .sort = sort,
                  .in_shared = shared_,
                  .buffer = buffer,
                  .index = buffer.index_of(buffer.base + word * kWordSize - start_)};
    });
    race.loads.give_up();
    race.threads.add(place, machine::lane_bit(access_.lane));
  }

  RaceCheck& check_;
  const machine::BulkAccess& access_;
  Shadow& shadow_;
  bool shared_;
  uint64_t start_;  // Of the region, in the shadow's bytes.
  Stamp horizon_;
  unsigned thread_;
  Mark mark_;  // A wgmma has that of its warpgroup's first thread.
  std::array<Mark, 3> cleared_{mark_, mark_, mark_};
};

bool RaceCheck::is_unfinished(Mark earlier, bool later_is_atomic, unsigned thread) {
  if (later_is_atomic && async_.at(earlier.stamp).kind == AccessKind::kAtomic) return false;
  return !async_.is_over(earlier.stamp, thread);
}

void RaceCheck::on_bulk_access(const machine::BulkAccess& access) {
  const machine::Region& region = access.region;
  if (region.space != Space::kGlobal && region.space != Space::kShared) return;
  if (region.space == Space::kGlobal && launch().is_side_by_side) return;
  ordering_.enter(access.place);
  Shadow& shadow = shadow_of(access.place, region);
  shadow.is_open = true;
  shadow.begin_write({}, horizon_of(shadow, region.space));
  const Stamp stamp = async_.start(access);
  if (region.space == Space::kShared && region.rank != access.place.rank && !access.is_barrier) {
    neighbours_.add(launch(), {access.place,
                               machine::lane_bit(access.lane),
                               region,
                               {.kind = access.kind, .type = access.type},
                               stamp,
                               true});
  }
  BulkVisit visit(*this, access, shadow, stamp);
  for (const machine::Run run : access.runs) visit.visit(run);
}

void RaceCheck::on_arrival(const Place& place, LaneMask lanes, machine::Gate gate,
                           machine::Arrival arrival) {
  ordering_.enter(place);
  ordering_.arrive(place, lanes, gate, arrival);
  if (!may_open_) phase_.note_arrival(place, lanes, gate, arrival);
}

void RaceCheck::on_phase_end(const Place& place, machine::Gate gate) {
  ordering_.end_phase(place, gate);
  phase_.note_phase_end(place, gate);
}

void RaceCheck::on_passage(const Place& place, LaneMask lanes, machine::Gate gate) {
  ordering_.enter(place);
  ordering_.pass(place, lanes, gate);
  if (phase_.note_passage(place, lanes, gate)) ordering_.pass_barrier({.whole_block = true});
  if (gate.offset == machine::Gate::kClusterBarrier) neighbours_.pass_cluster_barrier(place);
}

void RaceCheck::on_relaxed_passage(const Place& place, LaneMask lanes, machine::Gate gate) {
  ordering_.enter(place);
  ordering_.pass_relaxed(place, lanes, gate);
}

void RaceCheck::on_signalled(const Place& place, machine::Operation operation, machine::Gate gate) {
  ordering_.signal(place, operation, gate);
}

void RaceCheck::on_awaited(const Place& place, LaneMask lanes, machine::Operation operation) {
  ordering_.enter(place);
  async_.await(place.warp * kWarpSize + machine::first_lane(lanes), operation);
}

void RaceCheck::on_proxy_fence(const Place& place, LaneMask lanes) {
  ordering_.enter(place);
  async_.fence(place, lanes);
}

void RaceCheck::on_warpgroup_meeting(const Place& place) {
  ordering_.enter(place);
  async_.meet(place);
}

void RaceCheck::on_block_begin(const Place& place) {
  ordering_.enter(place);
  neighbours_.begin_block(place);
}

void RaceCheck::on_block_end(const Place& place) {
  ordering_.enter(place);
  neighbours_.end_block(launch(), place);
}

}  // namespace warpschool::checks
