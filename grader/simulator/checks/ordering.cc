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
constexpr size_t kClusterScope = static_cast<size_t>(machine::Scope::kCluster);
constexpr size_t kDeviceScope = static_cast<size_t>(machine::Scope::kDevice);
constexpr size_t kReadsScope = kDeviceScope + 1;  // Covers reads alone.
constexpr size_t kInitScope = kReadsScope + 1;    // Covers mbarrier.init alone.
enum Level : uint8_t { kThread, kWarp, kBlock };

Subject subject_of(machine::Operation operation) { return Subject{1} << 63 | operation; }

uint64_t shared_location(uint64_t cluster, uint32_t rank, uint32_t offset) {
  return ~((cluster * (machine::kMaxRanks + 1) + rank) << 32 | offset);
}

uint64_t location_of_gate(const machine::Place& place, machine::Gate gate) {
  return shared_location(place.cluster, gate.rank, gate.offset);
}

// A thread, its warp and its block, as released to that scope.
std::array<Subject, 3> subjects_of(uint64_t block, unsigned thread, size_t scope) {
  const Subject prefix = (block << 16) | (scope << 12);
  return {prefix | thread, prefix | (1024 + thread / kWarpSize), prefix | 2047};
}

}  // namespace

void Ordering::Knowledge::meet(Stamp stamp) {
  for (const size_t scope : {kBlockScope, kClusterScope, kDeviceScope}) {
    if (fence_pending[scope]) fenced[scope] = stamp;
  }
  fence_pending = {};
}

bool Ordering::begin_launch() {
  const bool restarts = now_ > kLastStamp / 2;
  if (restarts) now_ = 0;
  if (restarts) answers_ = {};
  launch_start_ = tick();
  turns_.clear();
  blocks_.clear();
  block_ = nullptr;
  graph_.clear();
  scopes_published_ = 0;
  return restarts;
}

Stamp Ordering::tick() { return now_ == kLastStamp ? now_ : ++now_; }

void Ordering::switch_to(const machine::Place& place) {
  turns_.push_back(
      {tick(), static_cast<uint32_t>(place.block_index), static_cast<uint32_t>(place.cluster)});
  if (place.residence >= blocks_.size()) blocks_.resize(place.residence + 1);
  block_ = &blocks_[place.residence];
  if (block_->last_barrier != 0 && block_->index == place.block_index) return;
  *block_ = {};
  block_->index = place.block_index;
  block_->cluster = place.cluster;
  block_->rank = place.rank;
  block_->start = block_->last_barrier = now_;
}

const Ordering::Turn& Ordering::turn_at(Stamp stamp) const {
  if (stamp >= turn_start()) return turns_.back();
  return *(std::ranges::upper_bound(turns_, stamp, {}, &Turn::start) - 1);
}

Ordering::WarpState& Ordering::warp_state(unsigned warp) {
  if (warp >= block_->warps.size()) block_->warps.resize(warp + 1);
  return block_->warps[warp];
}

Ordering::ThreadState& Ordering::thread_state(unsigned thread) {
  WarpState& warp = warp_state(thread / kWarpSize);
  warp.threads.resize(kWarpSize);
  return warp.threads[thread % kWarpSize];
}

std::array<const SyncGraph::Links*, 3> Ordering::links_of(unsigned thread) {
  const Knowledge& own = thread_state(thread);
  return {&own.acquired, &warp_state(thread / kWarpSize).acquired, &block_->acquired};
}

bool Ordering::precedes(Stamp stamp, unsigned earlier, unsigned thread, bool is_read) {
  const Turn& turn = turn_at(stamp);
  const bool same_block = turn.block == turns_.back().block;
  if (same_block && (earlier == thread || stamp < last_barrier())) return true;
  if (same_block && earlier / kWarpSize == thread / kWarpSize) {
    const WarpState& warp = warp_state(thread / kWarpSize);
    if (stamp < warp.last_full_sync) return true;
    if (warp.pairs && stamp < (*warp.pairs)[thread % kWarpSize][earlier % kWarpSize]) return true;
  }
  if (now_ == kLastStamp) return true;  // Time has run out, and nothing can be told any more.
  if (graph_.empty()) return false;
  if (same_block && precedes_whole_warp(stamp, earlier, thread / kWarpSize)) return true;

  const std::array reaches{same_block, turn.cluster == turns_.back().cluster, true, is_read};
  std::array<Subject, 3 * reaches.size()> subjects{};
  auto* end = subjects.begin();
  for (const unsigned scope : EachBit(scopes_published_)) {
    if (reaches[scope]) end = std::ranges::copy(subjects_of(turn.block, earlier, scope), end).out;
  }
  if (end == subjects.begin()) return false;
  if (knows({subjects.begin(), end}, stamp, thread)) return true;
  const SyncGraph::Links* const observed = &thread_state(thread).observed;
  return is_read && !observed->empty() &&
         graph_.covers({&observed, 1}, {subjects.begin(), end}, stamp);
}

const Ordering::ByWarp& Ordering::known_to(unsigned warp) {
  static constexpr ByWarp kNothing{};
  return block_->known.empty() ? kNothing : block_->known[warp];
}

// Whole warps mostly meet at gates together, so one search answers for all their lanes and words.
bool Ordering::precedes_whole_warp(Stamp stamp, unsigned earlier, unsigned warp) {
  block_->known.resize(machine::kMaxWarps);
  Stamp& known = block_->known[warp][earlier / kWarpSize];
  if (stamp < known) return true;
  const std::array<const SyncGraph::Links*, 2> links{&warp_state(warp).acquired, &block_->acquired};
  if (links[0]->empty() && links[1]->empty()) return false;
  const Subject subject = subjects_of(block_->index, earlier, kDeviceScope)[kWarp];
  if (!graph_.states_directly(links, subject, stamp)) return false;
  known = stamp + 1;
  return true;
}

bool Ordering::knows_of_init(Stamp stamp, unsigned earlier, unsigned thread) {
  const Subject subject = subjects_of(block_at(stamp), earlier, kInitScope)[kThread];
  return !graph_.empty() && knows({&subject, 1}, stamp, thread);
}

// Threads that have acquired nothing by themselves share their warp's answers.
bool Ordering::knows(std::span<const Subject> subjects, Stamp stamp, unsigned thread) {
  const auto links = links_of(thread);
  const Subject asker =
      subjects_of(block_->index, thread, 0)[links[kThread]->empty() ? kWarp : kThread];
  const Answer answer{subjects.front(), asker, stamp, static_cast<uint32_t>(subjects.size())};
  Answer& known =
      answers_[(subjects.front() * 31 + asker * 7 + uint64_t{stamp} * 131) % answers_.size()];
  if (known != answer && !graph_.covers(links, subjects, stamp)) return false;
  known = answer;
  return true;
}

// Programs often fence in every thread, meet at a barrier and let one thread raise the flag. So a
// fence also counts for the warp and the block, from when their threads next meet.
void Ordering::fence(unsigned warp, machine::LaneMask lanes, machine::Scope scope) {
  const Stamp stamp = tick();
  if (scope == machine::Scope::kBarrierInit) {
    for (const unsigned lane : EachBit(lanes))
      thread_state(warp * kWarpSize + lane).inits_fenced = stamp;
    return;
  }
  const auto index = static_cast<size_t>(scope);
  WarpState& state = warp_state(warp);
  for (const unsigned lane : EachBit(lanes)) {
    ThreadState& own = thread_state(warp * kWarpSize + lane);
    own.fenced[index] = stamp;
    if (own.observed.empty()) continue;
    graph_.merge(own.observed, own.acquired);
    state.last_news = stamp;
  }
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
    publish(node, warp * kWarpSize, kWarp, kDeviceScope, now_);
    graph_.publish(node, warp_state(warp).acquired);
  }
  for (const unsigned warp : EachBit(passage.waited)) {
    graph_.acquire(node, warp_state(warp).acquired);
    warp_state(warp).last_news = now_;
  }
}

void Ordering::publish(SyncGraph::Node node, unsigned thread, size_t level, size_t scope,
                       Stamp stamp) {
  scopes_published_ |= 1U << scope;
  graph_.publish(node, subjects_of(turns_.back().block, thread, scope)[level], stamp);
}

// Whatever scope an arrival names, it reaches whoever waits at the same gate.
void Ordering::arrive(const machine::Place& place, machine::LaneMask lanes, machine::Gate gate,
                      machine::Arrival arrival) {
  const SyncGraph::Node node = graph_.node_at(location_of_gate(place, gate));
  const size_t scope = arrival == machine::Arrival::kReleasing ? kDeviceScope : kReadsScope;
  const unsigned first = place.warp * kWarpSize;
  const bool whole_warp = lanes == machine::kAllLanes;
  WarpState& warp = warp_state(place.warp);
  tick();
  publish(node, first, kWarp, scope, whole_warp ? now_ : warp.last_sync);
  if (arrival == machine::Arrival::kProgress) return;
  publish(node, first, kBlock, scope, last_barrier());
  graph_.publish(node, warp.acquired);
  graph_.publish(node, block_->acquired);
  for (const unsigned lane : EachBit(lanes)) {
    if (!whole_warp) publish(node, first + lane, kThread, scope, now_);
    if (scope == kReadsScope && has_fenced()) release_to(node, first + lane);
    if (warp.threads.empty()) continue;
    const ThreadState& own = warp.threads[lane];
    graph_.publish(node, own.acquired);
    if (scope == kReadsScope && own.inits_fenced != 0) {
      graph_.publish(node, subjects_of(turns_.back().block, first + lane, kInitScope)[kThread],
                     own.inits_fenced);
    }
  }
}

void Ordering::pass(const machine::Place& place, machine::LaneMask lanes, machine::Gate gate) {
  const uint64_t location = location_of_gate(place, gate);
  WarpState& warp = warp_state(place.warp);
  if (gate.offset < machine::Gate::kFirstWarpgroup || gate.offset == machine::Gate::kClusterBarrier)
    warp.last_news = tick();
  if (lanes == machine::kAllLanes) return graph_.acquire_phase(location, warp.acquired);
  for (const unsigned lane : EachBit(lanes)) {
    graph_.acquire_phase(location, thread_state(place.warp * kWarpSize + lane).acquired);
  }
}

void Ordering::pass_relaxed(const machine::Place& place, machine::LaneMask lanes,
                            machine::Gate gate) {
  for (const unsigned lane : EachBit(lanes)) {
    graph_.acquire_phase(location_of_gate(place, gate),
                         thread_state(place.warp * kWarpSize + lane).observed);
  }
}

void Ordering::end_phase(const machine::Place& place, machine::Gate gate) {
  graph_.end_phase(location_of_gate(place, gate));
}

void Ordering::signal(const machine::Place& place, machine::Operation operation,
                      machine::Gate gate) {
  graph_.publish(graph_.node_at(location_of_gate(place, gate)), subject_of(operation), tick());
}

bool Ordering::has_seen_signal(machine::Operation operation, Stamp stamp, unsigned thread) {
  const Subject subject = subject_of(operation);
  return now_ == kLastStamp || knows({&subject, 1}, stamp, thread);
}

bool Ordering::has_fenced(unsigned thread) const {
  const unsigned warp = thread / kWarpSize;
  return warp < block_->warps.size() && !block_->warps[warp].threads.empty() &&
         block_->warps[warp].threads[thread % kWarpSize].fenced != decltype(Knowledge::fenced){};
}

uint64_t Ordering::location_of(machine::Address address) const {
  if (machine::space_of(address) != machine::Space::kShared) return address;
  return shared_location(block_->cluster, machine::rank_of(address, block_->rank),
                         machine::shared_offset(address));
}

void Ordering::release(machine::Address address, unsigned thread) {
  release_to(graph_.node_at(location_of(address)), thread);
}

void Ordering::release_to(SyncGraph::Node node, unsigned thread) {
  const Knowledge* own = &thread_state(thread);
  const std::array<const Knowledge*, 3> levels{own, &warp_state(thread / kWarpSize), block_};
  for (size_t level = 0; level < levels.size(); ++level) {
    Stamp widely_fenced = 0;
    for (const size_t scope : {kDeviceScope, kClusterScope, kBlockScope}) {
      const Stamp fenced = levels[level]->fenced[scope];
      if (fenced > widely_fenced) publish(node, thread, level, scope, widely_fenced = fenced);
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
  warp_state(thread / kWarpSize).last_news = now_;
  graph_.acquire_at(location_of(address), thread_state(thread).acquired);
}

}  // namespace warpschool::checks
