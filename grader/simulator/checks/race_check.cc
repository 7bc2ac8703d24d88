#include "simulator/checks/race_check.h"

#include <algorithm>

#include "simulator/checks/race_visit.h"

namespace warpschool::checks {
namespace {

using machine::AccessKind;
using machine::kWarpSize;
using machine::Space;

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
  for (const Race& race : races_.take()) {
    const std::tuple lines{&launch().program, race.earlier.site, race.later.site};
    if (!reported_.contains(lines) && race.loads.are_all_dropped(launch(), was_written)) continue;
    reported_.insert(lines);
    report(Stage::kRace, explain(launch(), race));
  }
  report(Stage::kBadAddress, neighbours_.take());
  update_ = {};
  news_ = {};
  shared_.clear();
}

}  // namespace warpschool::checks
