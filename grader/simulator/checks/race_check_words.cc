// The race check's comparison of an access with the marks of its words.
#include <algorithm>
#include <cstring>

#include "simulator/checks/race_visit.h"
#include "simulator/ptx/kernel_name.h"

namespace warpschool::checks {

using machine::AccessKind;
using machine::kWarpSize;
using machine::lane_bit;
using machine::LaneMask;
using machine::Space;

// Whether a mark is known, at a glance, to race with no lane of an access.
struct RaceCheck::Settled {
  bool operator()(Mark mark) const {
    return mark.stamp < horizon || (is_signal && mark.manner() >= Manner::kVolatile) ||
           (mark.stamp < known[mark.thread() / kWarpSize] && mark.stamp >= turn_start &&
            !mark.is_async());
  }

  Stamp horizon;
  Stamp turn_start;
  const Ordering::ByWarp& known;
  bool is_signal;  // The access is an atomic or a flag's, and so races with no volatile one.
};

RaceCheck::Settled RaceCheck::settled_for(const Visit& visit) {
  return {visit.horizon, ordering_.turn_start(), ordering_.known_to(visit.access.place.warp),
          visit.mark.manner() >= Manner::kFlag};
}

ShapedMarks RaceCheck::shaped_marks(const Visit& visit) const {
  const machine::MemoryAccess& access = visit.access;
  return {access.shape,           static_cast<uint32_t>(access.lowest - visit.origin),
          access.style.width,     visit.mark,
          ordering_.turn_start(), ordering_.last_barrier()};
}

// Whether all lanes are at one address, as at an mbarrier or a counter, and its marks race with
// none of them. The lanes then need not be compared one by one.
bool RaceCheck::is_settled_at_once(const Visit& visit, const Settled& is_settled, bool with_reads) {
  const machine::MemoryAccess& access = visit.access;
  if (!access.shape || access.shape->highest_offset != 0) return false;
  const Shadow& shadow = visit.shadow;
  bool all = true;
  for_each_word(visit, lane_bit(machine::first_lane(access.lanes)), [&](uint64_t word, Mark) {
    all = all && is_settled(shadow.writes[word]) &&
          (!with_reads || shadow.last_read < visit.horizon ||
           (is_settled(shadow.first_reads[word]) && is_settled(shadow.last_reads[word])));
  });
  return all;
}

void RaceCheck::visit_read(const Visit& visit) {
  Shadow& shadow = visit.shadow;
  const Stamp horizon = visit.horizon;
  const ShapedMarks marks = shaped_marks(visit);
  const LaneMask lanes = visit.access.lanes;
  if (shadow.may_meet_write(marks, horizon) && !shadow.has_only_own_writes(marks, horizon)) {
    const Settled is_settled = settled_for(visit);
    const LaneMask doubtful = is_settled_at_once(visit, is_settled, false) ? 0 : lanes;
    for_each_word(visit, doubtful, [&, writes = shadow.writes.data()](uint64_t word, Mark mark) {
      const Mark write = writes[word];
      if (!is_settled(write) && conflicts_with_write(visit, write, mark)) {
        note_race(visit, write, true, mark, write.manner() == Manner::kAgreed);
      }
    });
  }

  // What is polled is soon written, and all the reads that wait would then have to be marked.
  if (marks.shape && visit.mark.manner() < Manner::kFlag) return shadow.add_reads(marks, horizon);
  shadow.catch_up_for(marks, horizon);
  for_each_word(visit, marks.shape ? shadow.lanes_that_leave_marks(marks) : lanes,
                [&](uint64_t word, Mark mark) { shadow.mark_read(word, mark, marks, horizon); });
}

void RaceCheck::visit_write(const Visit& visit) {
  Shadow& shadow = visit.shadow;
  const Stamp horizon = visit.horizon;
  const ShapedMarks marks = shaped_marks(visit);
  if (shadow.begin_write(marks, horizon)) return;
  const Settled is_settled = settled_for(visit);
  // Atomics do not race with each other, and the last lane's mark is the one that stays.
  const bool is_like_one = is_settled.is_signal && is_settled_at_once(visit, is_settled, true);
  const LaneMask lanes =
      is_like_one ? lane_bit(machine::last_lane(visit.access.lanes)) : visit.access.lanes;

  const bool was_read = shadow.last_read >= horizon;
  const bool was_read_twice = shadow.last_second_read >= horizon;
  for_each_word(visit, lanes, [&](uint64_t word, Mark mark) {
    const Mark write = shadow.writes[word];
    bool overwrites = false;
    bool agreed = false;
    if (!is_settled(write) && conflicts_with_write(visit, write, mark)) {
      agreed = stores_same_value(visit, mark.thread() % kWarpSize, write, mark);
      note_race(visit, write, true, mark, agreed);
      overwrites = true;
    }
    const auto check_read = [&](Mark read) {
      if (is_settled(read)) return;
      if (conflicts(read, mark, false, true)) {
        const bool lost_update =
            overwrites && read.site() == mark.site() && write.site() == mark.site();
        note_race(visit, read, false, mark, agreed).lost_update |= lost_update;
      }
    };
    if (was_read) check_read(shadow.first_reads[word]);
    if (was_read_twice) check_read(shadow.last_reads[word]);
    if (agreed && mark.manner() <= Manner::kCopied) {
      mark = mark.agreed();
    }
    shadow.writes[word] = mark;
  });
  shadow.last_write = visit.mark.stamp;
}

bool RaceCheck::conflicts(Mark earlier, Mark later, bool both_write, bool earlier_reads) {
  if ((earlier.bytes() & later.bytes()) == 0) return false;
  if (earlier.manner() == Manner::kAsync)
    return is_unfinished(earlier, later.manner() >= Manner::kFlag, later.thread());
  if (earlier.thread() == later.thread() && earlier.stamp >= ordering_.turn_start()) return false;
  const auto weaker = std::min(earlier.manner(), later.manner());
  const auto stronger = std::max(earlier.manner(), later.manner());
  if (weaker >= Manner::kVolatile && stronger > Manner::kVolatile) return false;
  // A compare-and-swap loop starts from a plain read, and goes round again if that was stale.
  if (stronger == Manner::kCompareAndSwap && !both_write) return false;
  const bool uses_mbarrier = earlier.manner() == Manner::kCopied && later.manner() >= Manner::kFlag;
  if (uses_mbarrier && ordering_.knows_of_init(earlier.stamp, earlier.thread(), later.thread()))
    return false;
  return !ordering_.precedes(earlier.stamp, earlier.thread(), later.thread(), earlier_reads);
}

// The write that raised a flag comes after its fence, and yet before whoever has seen the flag.
bool RaceCheck::conflicts_with_write(const Visit& visit, Mark write, Mark later) {
  if (!conflicts(write, later, visit.access.style.kind != AccessKind::kLoad, false)) return false;
  const machine::Address address = visit.access.addresses[later.thread() % kWarpSize];
  return write.manner() < Manner::kFlag || !ordering_.has_acquired(address, later.thread());
}

// Memory does not yet hold what the lower lanes of the same store have written.
bool RaceCheck::stores_same_value(const Visit& visit, unsigned lane, Mark earlier,
                                  Mark later) const {
  const machine::MemoryAccess& access = visit.access;
  if (!access.stored || earlier.manner() >= Manner::kAtomic || earlier.manner() == Manner::kAsync)
    return false;
  const uint32_t width = access.style.width;
  const unsigned other = earlier.thread() % kWarpSize;
  const bool same_store = earlier.stamp == later.stamp && other < lane &&
                          earlier.thread() / kWarpSize == access.place.warp &&
                          machine::has_lane(access.lanes, other) &&
                          access.addresses[other] == access.addresses[lane];
  const std::byte* present =
      same_store ? access.stored + size_t{other} * width
                 : access.region.bytes + access.region.offset_of(access.addresses[lane], lane);
  return std::memcmp(present, access.stored + size_t{lane} * width, width) == 0;
}

Race::Side RaceCheck::side_of(Mark mark, bool writes) {
  const AccessKind write =
      mark.manner() >= Manner::kAtomic ? AccessKind::kAtomic : AccessKind::kStore;
  return {
      writes ? write : AccessKind::kLoad, mark.site(), ordering_.block_at(mark.stamp),
      mark.thread(),
      mark.manner() == Manner::kAsync ? async_.at(mark.stamp).engine : machine::Engine::kThread};
}

Race& RaceCheck::note_race(const Visit& visit, Mark earlier, bool earlier_writes, Mark later,
                           bool same_value) {
  const machine::MemoryAccess& access = visit.access;
  const unsigned lane = later.thread() % kWarpSize;
  const Race::Sort sort = same_value ? Race::Sort::kSameValue : Race::Sort::kUnordered;
  Race& race = races_.find(earlier.site(), later.site(), sort, [&] {
    const Buffer buffer = describe(launch(), access.region, access.style);
    return Race{
        .earlier = side_of(earlier, earlier_writes),
        .later = {access.style.kind, access.place.site, access.place.block_index, later.thread()},
        .sort = sort,
        .is_volatile = earlier.manner() == Manner::kVolatile,
        .in_shared = access.region.space == Space::kShared,
        .buffer = buffer,
        .index = buffer.index_of(access.addresses[lane]),
        .flag = flag_after(earlier, access.place)};
  });
  const bool later_writes = access.style.kind != AccessKind::kLoad;
  const Mark load = later_writes ? earlier : later;
  const Mark store = later_writes ? later : earlier;
  if (earlier_writes == later_writes || load.manner() != Manner::kPlain ||
      store.manner() == Manner::kAsync) {
    race.loads.give_up();
  } else {
    race.loads.add(load.site(), ordering_.block_at(load.stamp),
                   {ordering_.block_at(store.stamp), store.thread()}, access.addresses[lane],
                   access.style.width);
  }
  race.threads.add(access.place, lane_bit(lane));
  if (ptx::is_tritons(launch().request.kernel->symbol))
    add_tritons_pair(race, side_of(earlier, earlier_writes), access, lane);
  return race;
}

}  // namespace warpschool::checks
