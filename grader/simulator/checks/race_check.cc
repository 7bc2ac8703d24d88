#include "simulator/checks/race_check.h"

#include <algorithm>
#include <cstring>

#include "simulator/machine/instructions/screening.h"
#include "simulator/ptx/kernel_name.h"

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

// Whether anything but a block's own threads can use its shared memory.
bool may_open_shared(const machine::LaunchContext& launch) {
  return launch.request.cluster_shape().volume() > 1 ||
         std::ranges::any_of(launch.program.instructions, [](const machine::Instruction& each) {
           const ptx::Instruction& source = *each.source;
           return source.opcode == "wgmma" ||
                  (source.opcode == "cp" ? source.has("bulk") : source.has("async"));
         });
}

}  // namespace

struct RaceCheck::Visit {
  const machine::MemoryAccess& access;
  Shadow& shadow;
  machine::Address origin;  // Of the shadow's first word.
  Stamp horizon;            // Everything older is ordered before this access.
  Mark mark;                // Of the warp's first thread, and no bytes.
};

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

void RaceCheck::on_launch_begin(const machine::LaunchContext& launch) {
  Check::on_launch_begin(launch);
  if (ordering_.begin_launch()) global_.clear();
  async_.begin_launch();
  phase_.begin_launch(launch.request);
  recent_ = {};
  may_open_ = may_open_shared(launch);
  std::erase_if(global_, [&](const auto& entry) {
    const machine::Allocation* allocation = launch.memory.find(entry.second.first);
    return !allocation || allocation->freed || allocation->serial != entry.first;
  });
}

void RaceCheck::release_marks() { global_.clear(); }

Shadow& RaceCheck::shadow_of(const machine::Place& place, const machine::Region& region) {
  if (const machine::Allocation* allocation = region.allocation) {
    auto& [serial, recent] = recent_[allocation->serial % recent_.size()];
    if (serial == allocation->serial) return *recent;
    auto found = global_.find(allocation->serial);
    if (found == global_.end()) {
      found =
          global_.try_emplace(allocation->serial, allocation->base, Shadow(allocation->size, true))
              .first;
    }
    serial = allocation->serial;
    return *(recent = &found->second.second);
  }
  const uint32_t residence = place.residence - place.rank + region.rank;
  if (residence >= shared_.size()) shared_.resize(residence + 1);
  std::unique_ptr<Shadow>& shadow = shared_[residence];
  if (!shadow) shadow = std::make_unique<Shadow>(launch().shared_bytes, !may_open_);
  return *shadow;
}

Stamp RaceCheck::horizon_of(const Shadow& shadow, Space space) const {
  if (space != Space::kShared) return ordering_.launch_start();
  return shadow.is_open ? ordering_.block_start() : ordering_.last_barrier();
}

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

void RaceCheck::on_access(const machine::MemoryAccess& access) {
  const Space space = access.region.space;
  if (space == Space::kShared || space == Space::kGlobal) phase_.note_access(access);
  if (space == Space::kShared ? !defers_at_once(access)
                              : space == Space::kGlobal && !launch().is_side_by_side)
    check(access);
}

void RaceCheck::on_load_series(const machine::MemoryAccess& first, const machine::Series& series) {
  phase_.note_access(first);
  if (!defers_at_once(first, &series)) Check::on_load_series(first, series);
}

// The commonest access of all, a plain load from shared memory that nobody has written since the
// last barrier, needs only a small part of `check`.
inline bool RaceCheck::defers_at_once(const machine::MemoryAccess& access,
                                      const machine::Series* series) {
  const machine::AccessStyle& style = access.style;
  const machine::Place& place = access.place;
  const machine::SharedVariable& variable = *access.region.variable;
  if (style.kind != AccessKind::kLoad || style.strength != machine::Strength::kPlain ||
      !access.shape || may_open_ || variable.is_reserved || place.residence >= shared_.size() ||
      !ordering_.is_in(place)) {
    return false;
  }
  Shadow* const shadow = shared_[place.residence].get();
  const Stamp horizon = ordering_.last_barrier();
  const ShapedMarks reads{
      access.shape,
      static_cast<uint32_t>(access.lowest - access.region.base + variable.offset),
      style.width,
      Mark(ordering_.now(), place.warp * kWarpSize, Manner::kPlain, place.site),
      ordering_.turn_start(),
      horizon,
      series};
  return shadow && !shadow->may_meet_write(reads, horizon) && shadow->try_to_defer(reads, horizon);
}

[[gnu::noinline]] void RaceCheck::check(const machine::MemoryAccess& access) {
  const machine::Region& region = access.region;
  const bool is_reserved = region.variable && region.variable->is_reserved;
  ordering_.enter(access.place);
  // An mbarrier orders threads as a gate, and not as a flag.
  const bool strong = access.style.strength >= machine::Strength::kVolatile &&
                      access.style.traffic != machine::Traffic::kImplied;
  const AccessKind kind = access.style.kind;
  const bool shared = region.space == Space::kShared;
  Shadow& shadow = shadow_of(access.place, region);
  if (shared && region.rank != access.place.rank) {
    shadow.is_open = true;
    neighbours_.add(launch(), {access.place, access.lanes, region, access.style, ordering_.now()});
  }
  const Visit visit{
      access, shadow,
      shared ? region.base - region.variable->offset : region.base / kWordSize * kWordSize,
      horizon_of(shadow, region.space),
      Mark(ordering_.now(), access.place.warp * kWarpSize, manner_of(access), access.place.site)};
  if (strong && !is_reserved && kind != AccessKind::kAtomic) follow_update(visit);
  if (strong && !shared && kind != AccessKind::kStore) note_news(visit);
  if (strong && kind != AccessKind::kStore && ordering_.anything_released())
    synchronise(access, false);
  // The toolkit's own memory orders threads, but what happens in it is not the user's doing.
  if (!is_reserved && kind == AccessKind::kLoad) visit_read(visit);
  if (!is_reserved && kind != AccessKind::kLoad) visit_write(visit);
  if (strong && kind != AccessKind::kLoad && ordering_.has_fenced()) {
    synchronise(access, true);
    // Each lane of an atomic also sees what the lanes before it have released.
    if (kind == AccessKind::kAtomic) synchronise(access, false);
  }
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

// Calls `action(index of the word, mark)`.
template <typename Action>
void RaceCheck::for_each_word(const Visit& visit, Action action) {
  const machine::MemoryAccess& access = visit.access;
  for_each_mark(
      access.lanes, access.style.width, visit.mark,
      [&addresses = access.addresses, origin = visit.origin](unsigned lane) {
        return addresses[lane] - origin;
      },
      action);
}

// Must come before the load acquires, since an update is not ordered by the word that it updates.
void RaceCheck::follow_update(const Visit& visit) {
  const machine::MemoryAccess& access = visit.access;
  const bool loads = access.style.kind == AccessKind::kLoad;
  if (loads && !PendingUpdate::may_begin(launch().program, access.place)) return;
  if (loads) update_.begin(access);
  for_each_word(visit, [&](uint64_t word, Mark mark) {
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

void RaceCheck::visit_read(const Visit& visit) {
  Shadow& shadow = visit.shadow;
  const Stamp horizon = visit.horizon;
  const ShapedMarks marks = shaped_marks(visit);
  if (shadow.may_meet_write(marks, horizon) && !shadow.has_only_own_writes(marks, horizon)) {
    const Settled is_settled = settled_for(visit);
    for_each_word(visit, [&, writes = shadow.writes.data()](uint64_t word, Mark mark) {
      const Mark write = writes[word];
      if (!is_settled(write) && conflicts_with_write(visit, write, mark)) {
        note_race(visit, write, true, mark, write.manner() == Manner::kAgreed);
      }
    });
  }

  // What is polled is soon written, and all the reads that wait would then have to be marked.
  if (marks.shape && visit.mark.manner() < Manner::kFlag) return shadow.add_reads(marks, horizon);
  shadow.catch_up_for(marks, horizon);
  for_each_word(visit,
                [&](uint64_t word, Mark mark) { shadow.mark_read(word, mark, marks, horizon); });
}

void RaceCheck::visit_write(const Visit& visit) {
  Shadow& shadow = visit.shadow;
  const Stamp horizon = visit.horizon;
  const ShapedMarks marks = shaped_marks(visit);
  if (shadow.begin_write(marks, horizon)) return;
  const Settled is_settled = settled_for(visit);

  const bool was_read = shadow.last_read >= horizon;
  const bool was_read_twice = shadow.last_second_read >= horizon;
  for_each_word(visit, [&](uint64_t word, Mark mark) {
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

Race* RaceCheck::find_race(machine::Site earlier, machine::Site later, Race::Sort sort) {
  const uint64_t key = uint64_t{std::min(earlier, later)} << 32 |
                       uint64_t{std::max(earlier, later)} << 8 | static_cast<uint64_t>(sort);
  if (latest_race_ >= race_keys_.size() || race_keys_[latest_race_] != key) {
    latest_race_ = std::ranges::find(race_keys_, key) - race_keys_.begin();
  }
  if (latest_race_ < races_.size()) return &races_[latest_race_];
  race_keys_.push_back(key);
  return nullptr;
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
  Race* race = find_race(earlier.site(), later.site(), sort);
  if (race == nullptr) {
    const Buffer buffer = describe(launch(), access.region, access.style);
    race = &races_.emplace_back(Race{
        .earlier = side_of(earlier, earlier_writes),
        .later = {access.style.kind, access.place.site, access.place.block_index, later.thread()},
        .sort = sort,
        .is_volatile = earlier.manner() == Manner::kVolatile,
        .in_shared = access.region.space == Space::kShared,
        .buffer = buffer,
        .index = buffer.index_of(access.addresses[lane]),
        .flag = flag_after(earlier, access.place)});
  }
  const bool later_writes = access.style.kind != AccessKind::kLoad;
  const Mark load = later_writes ? earlier : later;
  const Mark store = later_writes ? later : earlier;
  if (earlier_writes == later_writes || load.manner() != Manner::kPlain ||
      store.manner() == Manner::kAsync) {
    race->loads.give_up();
  } else {
    race->loads.add(load.site(), ordering_.block_at(load.stamp),
                    {ordering_.block_at(store.stamp), store.thread()}, access.addresses[lane],
                    access.style.width);
  }
  race->threads.add(access.place, machine::lane_bit(lane));
  if (ptx::is_tritons(launch().request.kernel->symbol))
    add_tritons_pair(*race, side_of(earlier, earlier_writes), access, lane);
  return *race;
}

void RaceCheck::on_fence(const machine::Place& place, machine::LaneMask lanes,
                         machine::Scope scope) {
  ordering_.enter(place);
  ordering_.fence(place.warp, lanes, scope);
}

void RaceCheck::on_warp_sync(const machine::Place& place, machine::LaneMask members) {
  ordering_.enter(place);
  ordering_.sync_warp(place.warp, members);
}

void RaceCheck::on_barrier(const machine::Place& place, const machine::BarrierPassage& passage) {
  ordering_.enter(place);
  ordering_.pass_barrier(passage);
}

void RaceCheck::on_launch_end(std::span<const machine::Tally> /*tallies*/) {
  const auto was_written = [&](const machine::Allocation& allocation, machine::Address address) {
    const auto found = global_.find(allocation.serial);
    const uint64_t word = address / kWordSize - allocation.base / kWordSize;
    return found != global_.end() &&
           found->second.second.writes[word].stamp >= ordering_.launch_start();
  };
  for (const Race& race : races_) {
    const std::tuple lines{&launch().program, race.earlier.site, race.later.site};
    if (!reported_.contains(lines) && race.loads.are_all_dropped(launch(), was_written)) continue;
    reported_.insert(lines);
    report(Stage::kRace, explain(launch(), race));
  }
  report(Stage::kBadAddress, neighbours_.take());
  races_.clear();
  race_keys_.clear();
  update_ = {};
  news_ = {};
  shared_.clear();
}

}  // namespace warpschool::checks
