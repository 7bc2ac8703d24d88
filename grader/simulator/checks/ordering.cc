#include "simulator/checks/ordering.h"

#include <algorithm>
#include <limits>

namespace warpschool::checks {
namespace {

using machine::EachBit;
using machine::kWarpSize;
using Subject = SyncGraph::Subject;

constexpr Stamp kLastStamp = std::numeric_limits<Stamp>::max();
constexpr size_t kBlockScope = static_cast<size_t>(machine::Scope::kBlock);
constexpr size_t kDeviceScope = static_cast<size_t>(machine::Scope::kDevice);

// A thread, its warp and its block, as released to that scope.
std::array<Subject, 3> subjects_of(uint64_t block, unsigned thread, size_t scope) {
  const Subject prefix = (block << 16) | (scope << 12);
  return {prefix | thread, prefix | (1024 + thread / kWarpSize), prefix | 2047};
}

}  // namespace

void Ordering::Knowledge::meet(Stamp stamp) {
  for (const size_t scope : {kBlockScope, kDeviceScope}) {
    if (fence_pending[scope]) fenced[scope] = stamp;
  }
  fence_pending = {};
}

bool Ordering::begin_launch() {
  const bool restarts = now_ > kLastStamp / 2;
  if (restarts) now_ = 0;
  launch_start_ = tick();
  turns_.clear();
  blocks_.clear();
  block_ = nullptr;
  graph_.clear();
  return restarts;
}

Stamp Ordering::tick() { return now_ == kLastStamp ? now_ : ++now_; }

void Ordering::switch_to(const machine::Place& place) {
  turns_.push_back({tick(), static_cast<uint32_t>(place.block_index)});
  if (place.residence >= blocks_.size()) blocks_.resize(place.residence + 1);
  block_ = &blocks_[place.residence];
  if (block_->last_barrier != 0 && block_->index == place.block_index) return;
  *block_ = {};
  block_->index = place.block_index;
  block_->last_barrier = now_;
}

uint32_t Ordering::block_at(Stamp stamp) const {
  if (stamp >= turn_start()) return turns_.back().block;
  return (std::ranges::upper_bound(turns_, stamp, {}, &Turn::start) - 1)->block;
}

Ordering::WarpState& Ordering::warp_state(unsigned warp) {
  if (warp >= block_->warps.size()) block_->warps.resize(warp + 1);
  return block_->warps[warp];
}

Ordering::Knowledge& Ordering::thread_state(unsigned thread) {
  WarpState& warp = warp_state(thread / kWarpSize);
  warp.threads.resize(kWarpSize);
  return warp.threads[thread % kWarpSize];
}

std::array<const SyncGraph::Links*, 3> Ordering::links_of(unsigned thread) {
  const Knowledge& own = thread_state(thread);
  return {&own.acquired, &warp_state(thread / kWarpSize).acquired, &block_->acquired};
}

bool Ordering::precedes(Stamp stamp, unsigned earlier, unsigned thread) {
  const uint32_t block = block_at(stamp);
  const bool same_block = block == turns_.back().block;
  if (same_block && (earlier == thread || stamp < last_barrier())) return true;
  if (same_block && earlier / kWarpSize == thread / kWarpSize) {
    const WarpState& warp = warp_state(thread / kWarpSize);
    if (stamp < warp.last_full_sync) return true;
    if (warp.pairs && stamp < (*warp.pairs)[thread % kWarpSize][earlier % kWarpSize]) return true;
  }
  if (now_ == kLastStamp) return true;  // Time has run out, and nothing can be told any more.
  if (graph_.empty()) return false;

  std::array<Subject, 6> subjects{};
  std::ranges::copy(subjects_of(block, earlier, kDeviceScope), subjects.begin());
  std::ranges::copy(subjects_of(block, earlier, kBlockScope), subjects.begin() + 3);
  return graph_.covers(links_of(thread), std::span(subjects).first(same_block ? 6 : 3), stamp);
}

// Programs often fence in every thread, meet at a barrier and let one thread raise the flag. So a
// fence also counts for the warp and the block, from when their threads next meet.
void Ordering::fence(unsigned warp, machine::LaneMask lanes, machine::Scope scope) {
  const Stamp stamp = tick();
  const auto index = static_cast<size_t>(scope);
  for (const unsigned lane : EachBit(lanes))
    thread_state(warp * kWarpSize + lane).fenced[index] = stamp;
  WarpState& state = warp_state(warp);
  state.fenced[index] = state.last_sync;
  block_->fenced[index] = block_->last_barrier;
  state.fence_pending[index] = block_->fence_pending[index] = block_->has_fenced = true;
}

void Ordering::gather_links(WarpState& warp, machine::LaneMask lanes) {
  if (warp.threads.empty()) return;
  for (const unsigned lane : EachBit(lanes))
    graph_.merge(warp.threads[lane].acquired, warp.acquired);
}

void Ordering::sync_warp(unsigned warp, machine::LaneMask members) {
  WarpState& state = warp_state(warp);
  state.last_sync = tick();
  state.meet(now_);
  gather_links(state, members);
  if (members == machine::kAllLanes) {
    state.last_full_sync = now_;
    return;
  }
  if (!state.pairs) state.pairs = std::make_unique<decltype(state.pairs)::element_type>();
  std::array<Stamp, kWarpSize> joined{};
  for (const unsigned lane : EachBit(members)) {
    std::ranges::transform(joined, (*state.pairs)[lane], joined.begin(), std::ranges::max);
    joined[lane] = now_;
  }
  for (const unsigned lane : EachBit(members)) (*state.pairs)[lane] = joined;
}

void Ordering::pass_barrier(const machine::BarrierPassage& passage) {
  if (!passage.whole_block) {
    pass_partial_barrier(passage);
    return;
  }
  block_->last_barrier = tick();
  block_->meet(now_);
  if (graph_.empty()) return;
  for (WarpState& warp : block_->warps) {
    gather_links(warp, machine::kAllLanes);
    graph_.merge(warp.acquired, block_->acquired);
  }
}

void Ordering::pass_partial_barrier(const machine::BarrierPassage& passage) {
  const SyncGraph::Node node = graph_.add_node();
  for (const unsigned warp : EachBit(passage.arrived)) {
    sync_warp(warp, machine::kAllLanes);
    graph_.publish(node, subjects_of(turns_.back().block, warp * kWarpSize, kDeviceScope)[1], now_);
    graph_.publish(node, warp_state(warp).acquired);
  }
  for (const unsigned warp : EachBit(passage.waited))
    graph_.acquire(node, warp_state(warp).acquired);
}

bool Ordering::has_fenced(unsigned thread) const {
  const unsigned warp = thread / kWarpSize;
  return warp < block_->warps.size() && !block_->warps[warp].threads.empty() &&
         block_->warps[warp].threads[thread % kWarpSize].fenced != std::array<Stamp, 2>{};
}

uint64_t Ordering::location_of(machine::Address address) const {
  if (machine::space_of(address) != machine::Space::kShared) return address;
  return ~((block_->index << 32) | machine::shared_offset(address));
}

void Ordering::release(machine::Address address, unsigned thread) {
  const Knowledge* own = &thread_state(thread);
  const std::array<const Knowledge*, 3> levels{own, &warp_state(thread / kWarpSize), block_};
  const SyncGraph::Node node = graph_.node_at(location_of(address));
  for (size_t level = 0; level < levels.size(); ++level) {
    const auto& fenced = levels[level]->fenced;
    for (const size_t scope : {kDeviceScope, kBlockScope}) {
      if (fenced[scope] <= (scope == kBlockScope ? fenced[kDeviceScope] : 0)) continue;
      graph_.publish(node, subjects_of(turns_.back().block, thread, scope)[level], fenced[scope]);
    }
    graph_.publish(node, levels[level]->acquired);
  }
}

bool Ordering::has_acquired(machine::Address address, unsigned thread) {
  return !graph_.empty() &&
         std::ranges::any_of(links_of(thread), [&](const SyncGraph::Links* links) {
           return graph_.was_acquired(location_of(address), *links);
         });
}

void Ordering::acquire(machine::Address address, unsigned thread) {
  graph_.acquire_at(location_of(address), thread_state(thread).acquired);
}

}  // namespace warpschool::checks
