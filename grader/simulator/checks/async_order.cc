#include "simulator/checks/async_order.h"

#include <algorithm>

namespace warpschool::checks {
namespace {

using machine::kWarpSize;

// Bounds on memory and time. Beyond them a write counts as fenced.
constexpr size_t kMostFences = 1 << 14;
constexpr ptrdiff_t kMostFencesTried = 256;

uint32_t warpgroup_of(const machine::Place& place) {
  return place.warp * kWarpSize / kWarpgroupThreads;
}

}  // namespace

void AsyncOrder::begin_launch() {
  accesses_.clear();
  fences_.clear();
  meetings_.clear();
  if (!waits_.empty()) waits_ = {};
  latest_found_ = 0;
}

Stamp AsyncOrder::start(const machine::BulkAccess& access) {
  accesses_.push_back({ordering_.tick(), access.engine, access.kind, access.operation});
  return accesses_.back().stamp;
}

const AsyncOrder::Access& AsyncOrder::at(Stamp stamp) {
  if (accesses_[latest_found_].stamp != stamp) {
    latest_found_ =
        std::ranges::lower_bound(accesses_, stamp, {}, &Access::stamp) - accesses_.begin();
  }
  return accesses_[latest_found_];
}

void AsyncOrder::await(unsigned thread, machine::Operation operation) {
  waits_[operation].push_back({ordering_.now(), thread});
}

bool AsyncOrder::is_over(Stamp stamp, unsigned thread) {
  const Access& access = at(stamp);
  const auto waits = waits_.find(access.operation);
  if (waits == waits_.end()) return ordering_.has_seen_signal(access.operation, stamp, thread);
  return std::ranges::any_of(waits->second, [&](Wait wait) {
    return ordering_.precedes(wait.stamp, wait.thread, thread,
                              access.kind == machine::AccessKind::kLoad);
  });
}

AsyncOrder::Fences& AsyncOrder::fences_of(const machine::Place& place) {
  const size_t index = place.residence - place.rank;
  if (index >= fences_.size()) fences_.resize(index + 1);
  return fences_[index];
}

void AsyncOrder::fence(const machine::Place& place, machine::LaneMask lanes) {
  Fences& fences = fences_of(place);
  if (fences.list.size() == kMostFences) {
    fences.forgotten = fences.list[kMostFences / 2].stamp;
    fences.list.erase(fences.list.begin(), fences.list.begin() + kMostFences / 2);
  }
  fences.list.push_back({ordering_.tick(), ordering_.last_sync(place.warp),
                         ordering_.last_news(place.warp), static_cast<uint32_t>(place.block_index),
                         place.warp, lanes});
}

// The writer may fence before it synchronises, or any other thread after it has.
bool AsyncOrder::is_fenced(Mark write, const machine::Place& place, unsigned lane) {
  const Fences& fences = fences_of(place);
  if (write.stamp < fences.forgotten) return true;
  const uint32_t block = ordering_.block_at(write.stamp);
  const auto lies_between = [&](const Fence& fence) {
    const bool same_warp = fence.block == block && fence.warp == write.thread() / kWarpSize;
    const bool own = same_warp && machine::has_lane(fence.lanes, write.thread() % kWarpSize);
    if (!own && write.stamp >= std::max(fence.last_news, same_warp ? fence.last_sync : 0))
      return false;
    const auto leads_here = [&](unsigned from) {
      return machine::has_lane(fence.lanes, from) &&
             ordering_.precedes(fence.stamp, fence.warp * kWarpSize + from,
                                place.warp * kWarpSize + lane);
    };
    return own ? leads_here(write.thread() % kWarpSize)
               : leads_here(lane) || leads_here(machine::first_lane(fence.lanes));
  };
  const auto first = std::ranges::upper_bound(fences.list, write.stamp, {}, &Fence::stamp);
  return fences.list.end() - first > kMostFencesTried ||
         std::any_of(first, fences.list.end(), lies_between);
}

void AsyncOrder::meet(const machine::Place& place) {
  meetings_[{place.residence, warpgroup_of(place)}] = ordering_.tick();
}

bool AsyncOrder::precedes_meeting(Mark write, const machine::Place& place) const {
  const auto meeting = meetings_.find({place.residence, warpgroup_of(place)});
  return meeting != meetings_.end() && write.stamp < meeting->second &&
         write.thread() / kWarpgroupThreads == warpgroup_of(place) &&
         ordering_.block_at(write.stamp) == place.block_index;
}

}  // namespace warpschool::checks
