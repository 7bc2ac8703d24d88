#include "simulator/checks/request_recorder.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "simulator/checks/buffer.h"
#include "simulator/checks/request_cost.h"

namespace warpschool::checks {
namespace {

using machine::AccessKind;
using machine::Space;
using machine::Traffic;
using results::RecordedRequest;

// Each thread may have a buffer of its own, from malloc or from a table of pointers.
constexpr size_t kMostBuffersOfSite = 16;

// Whether `key` has a number, or fewer than `most` others of its kind and place have.
template <typename Key>
bool has_room(const std::map<Key, size_t>& numbers, const Key& key, size_t most) {
  if (numbers.contains(key)) return true;
  const auto first = numbers.lower_bound({key.site, key.called_from, key.kind});
  const auto end = numbers.upper_bound({key.site, key.called_from, key.kind, ~machine::Address{0}});
  return std::cmp_less(std::distance(first, end), most);
}

template <typename Key>
Key key_of(const machine::MemoryAccess& access) {
  return {access.place.site, access.place.instruction->called_from, access.style.kind,
          access.region.base, access.style.width};
}

const char* space_word(Space space) {
  if (space == Space::kShared) return "shared";
  if (space == Space::kLocal) return "local";
  return space == Space::kConstant ? "constant" : "global";
}

const char* kind_word(AccessKind kind) {
  if (kind == AccessKind::kAtomic) return "atomic";
  return kind == AccessKind::kStore ? "store" : "load";
}

// Of the implied accesses, only the write of a cp.async is one that the source shows.
bool is_drawn(const machine::MemoryAccess& access) {
  if (access.place.site == machine::kNoSite || access.region.space == Space::kParam) return false;
  return access.style.traffic != Traffic::kImplied ||
         (access.style.kind == AccessKind::kStore &&
          access.place.instruction->source->text.starts_with("cp.async.c"));
}

uint32_t cost_of(const results::LineAccess& access, const RecordedRequest& request, bool may_pair) {
  if (access.width == 0) return 0;
  machine::Lanes64 addresses{};
  for (const unsigned lane : machine::EachBit(request.active))
    addresses[lane] = request.offsets[lane] + access.base_offset;
  if (access.space == "global") return count_sectors(addresses, request.active);
  if (access.space != "shared") return 0;
  return count_passes(addresses, request.active, access.width, may_pair).passes;
}

// How a request went: whether any lane faulted, and whether any loaded something undefined.
int trouble_of(const RecordedRequest& request) {
  return (request.faulted != 0 ? 1 : 0) + (request.undefined != 0 ? 2 : 0);
}

}  // namespace

std::set<std::string> sights_of(const results::RecordedLaunch& launch) {
  std::set<std::string> sights = {launch.launch.symbol};
  for (const results::RecordedBlock& block : launch.blocks) {
    for (const RecordedRequest& request : block.requests) {
      const results::LineAccess& access = launch.accesses[request.access];
      sights.insert(fmt::format("{} {} {} {} {}", launch.launch.symbol, access.line, access.kind,
                                access.buffer, trouble_of(request)));
    }
  }
  return sights;
}

void RequestRecorder::on_launch_begin(const machine::LaunchContext& launch) {
  context_ = &launch;
  launch_ = {.number = launches_begun_++,
             .launch = {.kernel = launch.request.kernel->name,
                        .symbol = launch.request.kernel->symbol,
                        .grid = launch.request.grid,
                        .block = launch.request.block}};
  access_numbers_.clear();
  running_.clear();
  seen_in_blocks_.clear();
  latest_ = nullptr;
}

size_t RequestRecorder::access_number(const machine::MemoryAccess& access) {
  const machine::Place& place = access.place;
  const auto [found, is_new] =
      access_numbers_.try_emplace(key_of<AccessKey>(access), launch_.accesses.size());
  if (is_new) {
    Buffer buffer = describe(*context_, access.region, access.style);
    // A null or a host pointer leads to no buffer, and its offsets are addresses.
    if (access.region.space == Space::kGlobal && access.region.allocation == nullptr)
      buffer.name.clear();
    launch_.accesses.push_back(
        {context_->program.sites[place.site].line, place.instruction->called_from,
         kind_word(access.style.kind), space_word(access.region.space), buffer.name, buffer.bytes,
         buffer.element_size, access.style.width, static_cast<uint32_t>(buffer.base % 128)});
  }
  return found->second;
}

// The parts of one request share a turn. A late turn that showed nothing new makes way for the
// next.
RequestRecorder::Turn& RequestRecorder::turn_for(Trail& trail, uint64_t request) {
  if (trail.turns.empty()) return trail.turns.emplace_back(Turn{request, ++order_});
  if (request != 0 && trail.turns.back().request == request) return trail.turns.back();
  const RecordedRequest& last = trail.turns.back().recorded;
  const uint32_t turn = last.turn;
  const std::array<machine::LaneMask, 3> seen = {
      trail.seen[0] | last.active, trail.seen[1] | last.faulted, trail.seen[2] | last.undefined};
  if (std::exchange(trail.seen, seen) == seen && turn >= kFirstTurns) trail.turns.pop_back();
  return trail.turns.emplace_back(Turn{request, ++order_, {.turn = turn + 1}});
}

RecordedRequest* RequestRecorder::add(const machine::MemoryAccess& access) {
  latest_ = nullptr;
  if (!is_drawn(access) ||
      !has_room(access_numbers_, key_of<AccessKey>(access), kMostBuffersOfSite))
    return nullptr;
  const machine::Place& place = access.place;
  Block& block = running_[place.residence];
  if (block.number != place.block_index) retire(block);
  block.number = place.block_index;
  block.index = place.block;
  Trail& trail = block.trails[{access_number(access), place.warp}];
  trail.may_pair = access.style.traffic != Traffic::kMatrixRows;
  latest_ = &turn_for(trail, access.request).recorded;
  latest_->active |= access.lanes;
  for (const unsigned lane : machine::EachBit(access.lanes))
    latest_->offsets[lane] = static_cast<int64_t>(access.addresses[lane] - access.region.base);
  return latest_;
}

void RequestRecorder::on_bulk_access(const machine::BulkAccess& access) {
  if (access.is_barrier || access.runs.empty()) return;
  machine::Lanes64 addresses{};
  addresses[access.lane] = access.region.base + access.runs.front().offset;
  const machine::AccessStyle style{
      .kind = access.kind, .traffic = Traffic::kBulk, .type = access.type, .width = 0};
  RecordedRequest* const request =
      add({access.place, style, access.region, addresses, machine::lane_bit(access.lane)});
  if (request == nullptr) return;
  // A swizzle gives the pieces of one range out of order.
  std::vector<machine::Run> runs(access.runs.begin(), access.runs.end());
  std::ranges::sort(runs, {}, &machine::Run::offset);
  for (const machine::Run run : runs) {
    const auto offset = static_cast<int64_t>(run.offset);
    const auto size = static_cast<int64_t>(run.size);
    if (!request->runs.empty() && request->runs.back()[0] + request->runs.back()[1] == offset) {
      request->runs.back()[1] += size;
    } else {
      request->runs.push_back({offset, size});
    }
  }
}

void RequestRecorder::on_fault(const machine::MemoryAccess& access, machine::Fault fault) {
  if (fault == machine::Fault::kNotFromMalloc) return;
  const bool is_bulk = access.style.traffic == Traffic::kBulk;
  machine::AccessStyle style = access.style;
  if (is_bulk) style.width = 0;  // It was the size of the bad range.
  const machine::MemoryAccess faulty{.place = access.place,
                                     .style = style,
                                     .region = access.region,
                                     .addresses = access.addresses,
                                     .lanes = access.lanes,
                                     .request = access.request};
  // Buffers in which something goes wrong have room of their own.
  if (is_drawn(faulty) &&
      has_room(access_numbers_, key_of<AccessKey>(faulty), 2 * kMostBuffersOfSite))
    access_number(faulty);
  RecordedRequest* const request = add(faulty);
  if (request == nullptr) return;
  request->faulted |= access.lanes;
  if (is_bulk) {
    request->runs.push_back(
        {request->offsets[machine::first_lane(access.lanes)], access.style.width});
  }
}

void RequestRecorder::on_undefined_load(const machine::MemoryAccess& access) {
  if (latest_ != nullptr) latest_->undefined |= access.lanes & latest_->active;
}

void RequestRecorder::retire(Block& block) {
  auto trails = std::exchange(block.trails, {});
  bool is_wanted = block.number == 0 || block.number + 1 == launch_.launch.grid.volume() ||
                   std::ranges::count(wanted_blocks_, block.index) > 0;
  for (const auto& [key, trail] : trails) {
    for (const Turn& turn : trail.turns)
      is_wanted |= seen_in_blocks_.emplace(key.first, trouble_of(turn.recorded)).second;
  }
  if (!is_wanted || trails.empty()) return;
  std::map<uint64_t, RecordedRequest> in_order;
  for (auto& [key, trail] : trails) {
    const uint32_t turns = trail.turns.back().recorded.turn + 1;
    for (Turn& turn : trail.turns) {
      RecordedRequest& request = in_order[turn.order] = std::move(turn.recorded);
      request.access = key.first;
      request.warp = key.second;
      request.turns = turns;
      request.cost = cost_of(launch_.accesses[key.first], request, trail.may_pair);
    }
  }
  results::RecordedBlock& kept = launch_.blocks.emplace_back(results::RecordedBlock{block.index});
  for (auto& [order, request] : in_order) kept.requests.push_back(std::move(request));
}

void RequestRecorder::on_launch_end(std::span<const machine::Tally> /*tallies*/) {
  std::map<uint64_t, Block*> in_order;
  for (auto& [residence, block] : running_) in_order[block.number] = &block;
  for (const auto& [number, block] : in_order) retire(*block);
  latest_ = nullptr;
  std::ranges::sort(launch_.blocks, {}, [](const results::RecordedBlock& block) {
    return std::tuple(block.index.z, block.index.y, block.index.x);
  });
  const size_t before = seen_in_launches_.size();
  seen_in_launches_.merge(sights_of(launch_));
  if (seen_in_launches_.size() > before) launches_.push_back(std::move(launch_));
}

}  // namespace warpschool::checks
