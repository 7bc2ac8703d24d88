#include "simulator/checks/bounds_check.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.h"

namespace warpschool::checks {
namespace {

using machine::Space;

constexpr int64_t kWrapped = int64_t{1} << 31;
constexpr size_t kMostOthers = 2;

std::string message_of(const Overrun& overrun) {
  const std::string verb = verb_of(overrun.style.kind);
  if (overrun.region.base == 0) {
    return overrun.region.space == Space::kShared ? verb + " outside every shared array"
                                                  : verb + " outside the thread's local arrays";
  }
  const char* where = overrun.finding.index < 0 ? "before the start" : "past the end";
  return fmt::format("{} {} of {} ({})", verb, where, overrun.buffer.spoken(),
                     overrun.buffer.extent());
}

// The first warp that failed, and the numbers for its whole block.
std::string picture_line(const Overrun& overrun) {
  unsigned inside = 0;
  unsigned outside = 0;
  for (unsigned warp = 0; warp < machine::kMaxWarps; ++warp) {
    inside += machine::lane_count(overrun.inside.warps[warp] & ~overrun.outside.warps[warp]);
    outside += machine::lane_count(overrun.outside.warps[warp]);
  }
  const uint32_t warp = overrun.first.warp;
  return fmt::format("block {}  {}  {} inside, {} outside", to_string(overrun.first.block),
                     picture_of(overrun.inside.warps[warp], overrun.outside.warps[warp]), inside,
                     outside);
}

// The highest index would be the last one if the size had been multiplied by that of an element.
bool was_sized_in_elements(const Overrun& overrun) {
  const auto bytes = static_cast<int64_t>(overrun.buffer.bytes);
  return overrun.buffer.element_size > 1 && overrun.highest_index == bytes - 1;
}

std::string nudge_for_shared(const Overrun& overrun) {
  const uint64_t needed = (overrun.highest_index + 1) * overrun.buffer.element_size;
  if (overrun.region.variable->is_dynamic) {
    return fmt::format(
        "The launch gave {} of dynamic shared memory, and this line needs {}. Is the third value "
        "in <<<...>>> there, and in bytes?",
        support::counted(overrun.buffer.bytes, "byte"), needed);
  }
  if (overrun.first.block_index != 0 && overrun.threads.blocks() > 1) {
    return "The first block stays inside and later ones do not. Each block has a shared array of "
           "its own: does the index count from the start of the block?";
  }
  return fmt::format("The index reaches {}. Is the array sized for every thread and every value?",
                     overrun.highest_index);
}

std::string nudge_for(const Overrun& overrun, const machine::LaunchRequest& request) {
  const auto count = static_cast<int64_t>(overrun.buffer.count());
  if (overrun.region.base == 0) return "The index is far out. How is it computed?";
  if (overrun.lowest_index < 0) {
    return "The index falls below zero. What do the threads at the first edge need instead?";
  }
  if (overrun.lowest_index >= kWrapped && count < kWrapped) {
    return "The index is near 2^32, where an unsigned value below zero wraps to. threadIdx and "
           "blockIdx are unsigned: is something subtracted from them?";
  }
  if (overrun.style.width > overrun.buffer.element_size && overrun.lowest_index < count) {
    return fmt::format(
        "This {}-byte access starts inside and ends outside. Who handles the last, "
        "incomplete group of elements?",
        overrun.style.width);
  }
  const bool dynamic = overrun.region.variable && overrun.region.variable->is_dynamic;
  if (overrun.highest_index == count && count > 0 && !(dynamic && was_sized_in_elements(overrun))) {
    return fmt::format(
        "Only the element just past the end is touched; the last one is at {}. Is "
        "a comparison or a neighbour's index off by one?",
        count - 1);
  }
  if (overrun.region.variable) return nudge_for_shared(overrun);
  if (overrun.region.space == Space::kGlobal && overrun.threads.blocks() == 1 &&
      overrun.first.block_index + 1 == request.grid.volume() &&
      (overrun.first.block_index != 0 || !was_sized_in_elements(overrun) ||
       overrun.region.allocation->label.element_size != 0)) {
    return "Only the last block is affected. Which of its threads have no element?";
  }
  if (overrun.region.space == Space::kGlobal && was_sized_in_elements(overrun)) {
    return fmt::format(
        "The buffer has {0} bytes and the kernel uses {0} elements. Was its size "
        "multiplied by the size of an element?",
        overrun.buffer.bytes);
  }
  return fmt::format(
      "The index reaches {}, and must stay below {}. Which bound or row length "
      "should keep it there?",
      overrun.highest_index, count);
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
      Overrun{finding_about(launch(), FindingKind::kOutOfBounds, access, buffer), buffer,
              access.region, access.style, access.place});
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
    const std::string other = verb_of(access.style.kind, true) + " " +
                              describe(launch(), access.region, access.style).spoken();
    if (std::ranges::count(overrun.others, other) == 0) overrun.others.push_back(other);
  }
}

void BoundsCheck::on_launch_end(std::span<const machine::Tally> /*tallies*/) {
  for (Overrun& overrun : overruns_) {
    Finding& finding = overrun.finding;
    finding.message = message_of(overrun);
    finding.count = overrun.threads.threads();
    if (overrun.region.base == 0) finding.index.reset();
    finding.notes = {fmt::format("{}; {}, {} in all", first_occurrence(finding, overrun.buffer),
                                 support::counted(finding.count, "thread"),
                                 support::counted(overrun.bytes, "byte")),
                     picture_line(overrun)};
    if (!overrun.others.empty()) {
      finding.notes.push_back("also outside: the " + support::join(overrun.others, " and the "));
    }
    finding.nudge = nudge_for(overrun, launch().request);
    report(Stage::kBadAddress, std::move(finding));
  }
}

}  // namespace warpschool::checks
