#include "simulator/checks/bounds_check.h"

#include <algorithm>

#include "results/say.h"
#include "simulator/checks/index_overflow.h"

namespace warpschool::checks {
namespace {

using machine::Space;

constexpr int64_t kWrapped = int64_t{1} << 31;
constexpr int64_t kNearby = 1024;  // Elements.
constexpr size_t kMostOthers = 2;

Phrase message_of(const Overrun& overrun) {
  if (overrun.region.base == 0) {
    return say<"overrun.stray(access, shared)">(overrun.style.kind,
                                                overrun.region.space == Space::kShared);
  }
  return say<"overrun(access, before, buffer, extent)">(
      overrun.style.kind, overrun.finding.index < 0, overrun.buffer, overrun.buffer.extent());
}

// The first block that failed. Its threads are shared out, in order, among the 32 places of a bar.
Phrase picture_line(const machine::LaunchContext& launch, const Overrun& overrun) {
  const uint64_t threads = std::max<uint64_t>(launch.request.block.volume(), machine::kWarpSize);
  unsigned inside = 0;
  unsigned outside = 0;
  machine::LaneMask good = 0;
  machine::LaneMask bad = 0;
  for (unsigned thread = 0; thread < threads; ++thread) {
    const auto is_in = [&](const BlockThreads& block) {
      return machine::has_lane(block.warps[thread / machine::kWarpSize],
                               thread % machine::kWarpSize);
    };
    const machine::LaneMask place = machine::lane_bit(thread * machine::kWarpSize / threads);
    if (is_in(overrun.outside)) {
      ++outside;
      bad |= place;
    } else if (is_in(overrun.inside)) {
      ++inside;
      good |= place;
    }
  }
  return say<"overrun.picture(block, lanes, inside, outside)">(
      results::index_in(overrun.first.block, launch.request.grid), picture_of(good, bad), inside,
      outside);
}

// The highest index would be the last one if the size had been multiplied by that of an element.
bool was_sized_in_elements(const Overrun& overrun) {
  const auto bytes = static_cast<int64_t>(overrun.buffer.bytes);
  return overrun.buffer.element_size > 1 && overrun.highest_index == bytes - 1;
}

// An index that counts elements was given to a pointer to groups of them.
bool was_scaled_twice(const Overrun& overrun) {
  const int64_t group = overrun.style.width / overrun.buffer.element_size;
  return group > 1 && overrun.shape.stride == group * overrun.style.width &&
         overrun.highest_index / group < static_cast<int64_t>(overrun.buffer.count());
}

// Every thread of the first block that ran the line was inside, and also outside.
bool all_leave_later(const Overrun& overrun) {
  return overrun.inside.warps == overrun.outside.warps;
}

Phrase nudge_for_shared(const Overrun& overrun) {
  const uint64_t needed = (overrun.highest_index + 1) * overrun.buffer.element_size;
  const bool dynamic = overrun.region.variable->is_dynamic;
  if (dynamic && (overrun.buffer.bytes == 0 || was_sized_in_elements(overrun))) {
    return say<"overrun.dynamic_shared(given, needed)">(overrun.buffer.bytes, needed);
  }
  if (overrun.first.block_index != 0 && overrun.threads.blocks() > 1) {
    return say<"overrun.later_blocks">();
  }
  if (dynamic) return say<"overrun.dynamic_or_index(given, needed)">(overrun.buffer.bytes, needed);
  return say<"overrun.small_array(highest, count)">(overrun.highest_index, overrun.buffer.count());
}

Phrase nudge_for_global(const Overrun& overrun, uint64_t blocks) {
  const uint64_t count = overrun.buffer.count();
  // A lesson's buffer has a label, and the right size.
  const bool may_be_small =
      was_sized_in_elements(overrun) && overrun.region.allocation->label.element_size == 0;
  const bool last_block = overrun.threads.blocks() == 1 && overrun.first.block_index + 1 == blocks;
  if (last_block && blocks > 1 && overrun.highest_index - count <= count / (blocks - 1)) {
    return say<"overrun.last_block">();
  }
  if (may_be_small) return say<"overrun.sized_in_elements(bytes)">(overrun.buffer.bytes);
  if (blocks == 1 && !all_leave_later(overrun) &&
      overrun.lowest_index == static_cast<int64_t>(count) &&
      overrun.shape.stride == overrun.style.width) {
    return say<"overrun.spare_threads">();
  }
  return say<"overrun.no_bound(highest, count, later)">(overrun.highest_index, count,
                                                        all_leave_later(overrun));
}

// Each piece of advice states what was seen, and names a cause only as far as that shows it.
Phrase nudge_for(const Overrun& overrun, const machine::LaunchContext& launch) {
  const machine::LaunchRequest& request = launch.request;
  const auto count = static_cast<int64_t>(overrun.buffer.count());
  const uint32_t element_size = overrun.buffer.element_size;
  const uint32_t width = overrun.style.width;
  const uint64_t blocks = request.cluster_shape().volume();
  if (overrun.region.rank >= blocks)
    return say<"overrun.no_such_block(rank, blocks)">(overrun.region.rank, blocks);
  if (overrun.region.base == 0 || overrun.lowest_index < -1 ||
      overrun.highest_index > count + kNearby) {
    if (const auto overflow = overflow_nudge(launch, overrun.first)) return *overflow;
  }
  if (overrun.region.base == 0 || overrun.lowest_index < -count - kNearby)
    return say<"overrun.far_out">();
  if (overrun.style.traffic == machine::Traffic::kBulk)
    return say<"overrun.bulk(shared)">(overrun.region.space == Space::kShared);
  if (overrun.lowest_index < 0) return say<"overrun.below_zero">();
  if (overrun.lowest_index >= kWrapped && count < kWrapped) {
    const bool wrapped = std::abs(overrun.lowest_index - 2 * kWrapped) <= count + kNearby;
    return wrapped ? say<"overrun.wrapped">() : say<"overrun.far_out">();
  }
  if (overrun.shape.overlaps(element_size)) return overlap_nudge(overrun.shape);
  if (was_scaled_twice(overrun)) {
    return say<"overrun.scaled_twice(width, group, step)">(width, width / element_size,
                                                           overrun.shape.stride / element_size);
  }
  if (width > element_size && overrun.lowest_index < count) {
    return say<"overrun.straddles(width)">(width);
  }
  if (overrun.lowest_index < count) return say<"overrun.askew">();
  const bool dynamic = overrun.region.variable && overrun.region.variable->is_dynamic;
  if (overrun.highest_index == count && count > 0 && width <= element_size &&
      !(dynamic && was_sized_in_elements(overrun))) {
    return say<"overrun.off_by_one(last)">(count - 1);
  }
  if (overrun.region.variable) return nudge_for_shared(overrun);
  if (overrun.region.space == Space::kGlobal)
    return nudge_for_global(overrun, request.grid.volume());
  return say<"overrun.small_array(highest, count)">(overrun.highest_index, overrun.buffer.count());
}

}  // namespace

void BoundsCheck::on_launch_begin(const machine::LaunchContext& launch) {
  Check::on_launch_begin(launch);
  lines_.assign(launch.program.sites.size(), {});
  overruns_.clear();
}

void BoundsCheck::on_access(const machine::MemoryAccess& access) {
  Line& line = lines_[access.place.site];
  if (!line.overrun) {
    line.inside.add(access.place, access.lanes);
  } else if (line.overrun->first.block_index == access.place.block_index) {
    line.overrun->inside.add(access.place, access.lanes);
  }
}

Overrun& BoundsCheck::overrun_at(const machine::MemoryAccess& access) {
  Line& line = lines_[access.place.site];
  if (line.overrun) return *line.overrun;
  const Buffer buffer = describe(launch(), access.region, access.style);
  Overrun& overrun = overruns_.emplace_back(
      Overrun{timed(finding_about(launch(), FindingKind::kOutOfBounds, access, buffer)), buffer,
              access.region, access.style, access.place, AccessShape(launch(), access)});
  overrun.lowest_index = overrun.highest_index = overrun.finding.index.value_or(0);
  overrun.inside = line.inside;
  overrun.inside.add(access.place, 0);
  return *(line.overrun = &overrun);
}

void BoundsCheck::on_fault(const machine::MemoryAccess& access, machine::Fault fault) {
  if (fault != machine::Fault::kOutOfBounds) return;
  Overrun& overrun = overrun_at(access);
  overrun.threads.add(access.place, access.lanes);
  if (access.place.block_index == overrun.first.block_index) {
    overrun.outside.add(access.place, access.lanes);
  }
  if (access.region.base == overrun.region.base && access.style.kind == overrun.style.kind) {
    overrun.bytes += uint64_t{machine::lane_count(access.lanes)} * access.style.width;
    for (const unsigned lane : machine::EachBit(access.lanes)) {
      const int64_t index = overrun.buffer.index_of(access.addresses[lane]);
      overrun.lowest_index = std::min(overrun.lowest_index, index);
      overrun.highest_index = std::max(overrun.highest_index, index);
    }
  } else if (overrun.others.size() < kMostOthers &&
             access.place.block_index == overrun.first.block_index) {
    const Phrase other = say<"overrun.other(access, buffer)">(
        access.style.kind, describe(launch(), access.region, access.style));
    if (std::ranges::count(overrun.others, other) == 0) overrun.others.push_back(other);
  }
}

void BoundsCheck::on_launch_end(std::span<const machine::Tally> /*tallies*/) {
  for (Overrun& overrun : overruns_) {
    Finding& finding = overrun.finding;
    finding.message = message_of(overrun);
    finding.count = overrun.threads.threads();
    if (overrun.region.base == 0) finding.index.reset();
    finding.notes = {
        say<"overrun.totals(first, threads, bytes)">(
            first_occurrence(launch(), finding, overrun.buffer), finding.count, overrun.bytes),
        picture_line(launch(), overrun)};
    if (!overrun.others.empty()) {
      finding.notes.push_back(say<"overrun.others(others)">(overrun.others));
    }
    finding.nudge = nudge_for(overrun, launch());
    report(Stage::kBadAddress, std::move(finding));
  }
}

}  // namespace warpschool::checks
