// The race check's part for flags: atomic and volatile accesses, through which threads signal.
#include "simulator/checks/race_visit.h"
#include "simulator/machine/instructions/screening.h"

namespace warpschool::checks {
namespace {

using machine::AccessKind;
using machine::EachBit;
using machine::kWarpSize;
using machine::Space;

bool is_uniform(const machine::MemoryAccess& access) {
  const machine::Address first = access.addresses[machine::first_lane(access.lanes)];
  return machine::lanes_where(access.lanes,
                              [&](unsigned lane) { return access.addresses[lane] != first; }) == 0;
}

}  // namespace

// Volatile is used both for flags and, wrongly, in place of __syncwarp. A flag is what a whole warp
// reads at one address, or what a thread writes after a fence.
Manner RaceCheck::manner_of(const machine::MemoryAccess& access) const {
  const machine::AccessStyle& style = access.style;
  if (style.strength == machine::Strength::kPlain) {
    return style.traffic == machine::Traffic::kImplied && style.kind == AccessKind::kStore
               ? Manner::kCopied
               : Manner::kPlain;
  }
  if (style.strength == machine::Strength::kCompareAndSwap) return Manner::kCompareAndSwap;
  if (style.kind == AccessKind::kAtomic) return Manner::kAtomic;
  if (style.strength != machine::Strength::kVolatile) return Manner::kFlag;
  const unsigned thread = access.place.warp * kWarpSize + machine::first_lane(access.lanes);
  const bool signals = style.kind == AccessKind::kLoad
                           ? access.region.space == Space::kGlobal || is_uniform(access)
                           : ordering_.has_fenced(thread);
  return signals ? Manner::kFlag : Manner::kVolatile;
}

void RaceCheck::synchronise(const machine::MemoryAccess& access, bool releasing) {
  for (const unsigned lane : EachBit(access.lanes)) {
    const unsigned thread = access.place.warp * kWarpSize + lane;
    if (releasing) {
      ordering_.release(access.addresses[lane], thread);
    } else {
      ordering_.acquire(access.addresses[lane], thread);
    }
  }
}

// Must come before the load acquires, since an update is not ordered by the word that it updates.
void RaceCheck::follow_update(const Visit& visit) {
  const machine::MemoryAccess& access = visit.access;
  const bool loads = access.style.kind == AccessKind::kLoad;
  if (loads && !PendingUpdate::may_begin(launch().program, access.place)) return;
  if (loads) update_.begin(access);
  for_each_word(visit, access.lanes, [&](uint64_t word, Mark mark) {
    const unsigned lane = mark.thread() % kWarpSize;
    const Mark write = visit.shadow.writes[word];
    if (!loads) {
      if (const auto lost = update_.lost_to(access, lane))
        note_race(visit, *lost, true, mark, false).lost_update = true;
    } else if (write.stamp >= visit.horizon && write.manner() < Manner::kAtomic &&
               (write.bytes() & mark.bytes()) != 0 &&
               !ordering_.precedes(write.stamp, write.thread(), mark.thread()) &&
               !ordering_.has_acquired(access.addresses[lane], mark.thread())) {
      update_.add(lane, write);
    }
  });
}

void RaceCheck::note_news(const Visit& visit) {
  const machine::MemoryAccess& access = visit.access;
  const machine::Address address = access.addresses[machine::first_lane(access.lanes)];
  const Mark write = visit.shadow.writes[(address - visit.origin) / kWordSize];
  if (write.stamp >= visit.horizon && write.stamp < ordering_.turn_start() &&
      write.manner() >= Manner::kVolatile) {
    news_ = {write.stamp, access.place};
  }
}

// Such a flag would have ordered the two accesses, had there been a fence before its write.
machine::Site RaceCheck::flag_after(Mark earlier, const machine::Place& later) const {
  const machine::Place& flag = news_.place;
  const bool follows = news_.written >= earlier.stamp && flag.block_index == later.block_index &&
                       flag.instruction != later.instruction && earlier.manner() < Manner::kFlag;
  return follows && machine::may_decide(launch().program, *flag.instruction) ? flag.site
                                                                             : machine::kNoSite;
}

}  // namespace warpschool::checks
