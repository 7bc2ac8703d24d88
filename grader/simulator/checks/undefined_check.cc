#include "simulator/checks/undefined_check.h"

#include <algorithm>
#include <cctype>

#include "results/say.h"

namespace warpschool::checks {
namespace {

using machine::Origin;
using machine::Space;

Phrase consequence_of(machine::Use use) {
  switch (use) {
    case machine::Use::kBranch:
      return say<"use.branch">();
    case machine::Use::kAddress:
      return say<"use.address">();
    case machine::Use::kAtomic:
      return say<"use.atomic">();
    case machine::Use::kGlobalStore:
      return say<"use.global_store">();
    default:
      return say<"use.printed">();
  }
}

Phrase nudge_for(const machine::MemoryAccess& access) {
  const machine::Region& region = access.region;
  const bool accumulates = access.style.kind == machine::AccessKind::kAtomic;
  if (region.space == Space::kLocal) return say<"undefined.local_array">();
  if (region.space == Space::kShared) {
    return accumulates ? say<"undefined.shared_sum">() : say<"undefined.shared">();
  }
  if (accumulates) return say<"undefined.global_sum">();
  if (std::none_of(region.states, region.states + region.size, machine::is_defined)) {
    return say<"undefined.whole_buffer">();
  }
  return say<"undefined.part_of_buffer">();
}

// Whether a hole like the one at `states`, which is `at` bytes into its region, lies one small
// structure away.
bool recurs(const machine::ByteState* states, int64_t at, int64_t region_size, int64_t depth) {
  return std::ranges::any_of(
      std::array{-32, -24, -16, -12, -8, 8, 12, 16, 24, 32}, [&](int period) {
        return at + period >= depth && at + period < region_size && !is_defined(states[period]) &&
               is_defined(states[period - depth]);
      });
}

// Padding follows a member that has a value. The end of a partly filled array does too, but that
// is read together with the elements before it, and comes only once.
bool may_be_padding(const machine::MemoryAccess& part, unsigned lane, uint32_t offset,
                    uint32_t size) {
  constexpr uint64_t kLargestPaddedAlignment = 16;
  const machine::Address address = part.addresses[lane] + offset;
  const auto at = static_cast<int64_t>(address - part.region.base);
  const int64_t before = std::min(static_cast<int64_t>(address % kLargestPaddedAlignment), at);
  const machine::ByteState* states = part.region.states + part.region.offset_of(address, lane);
  int64_t depth = 1;
  while (depth <= before && !is_defined(states[-depth])) ++depth;
  if (depth > before) return false;
  const auto adjacent = [&](unsigned other) { return part.addresses[other] + size == address; };
  return size != part.style.width || machine::lanes_where(part.lanes, adjacent) == 0 ||
         recurs(states, at, static_cast<int64_t>(part.region.size), depth);
}

}  // namespace

bool UndefinedCheck::takes_for_padding(const machine::MemoryAccess& access, machine::LaneMask lanes,
                                       uint32_t offset, uint32_t size) const {
  for (const unsigned lane : machine::EachBit(lanes)) {
    if (!may_be_padding(access, lane, offset, size)) return false;
  }
  return true;
}

bool UndefinedCheck::takes_for_numbers(const machine::MemoryAccess& access, uint32_t size) const {
  const Buffer buffer = describe(launch(), access.region, access.style);
  const bool is_vector = !buffer.element_name.empty() && std::isdigit(buffer.element_name.back());
  return !buffer.element_name.empty() && !is_vector && buffer.element_size == size;
}

void UndefinedCheck::on_undefined_load(const machine::MemoryAccess& access) {
  if (suspects_.contains(access.place.site)) return;
  const Buffer buffer = describe(launch(), access.region, access.style);
  Finding finding = finding_about(launch(), FindingKind::kUninitializedRead, access, buffer);
  finding.message = say<"undefined.load(access, buffer)">(access.style.kind, buffer);
  finding.notes = {first_occurrence(launch(), finding, buffer)};
  finding.nudge = nudge_for(access);
  const unsigned lane = machine::first_lane(access.lanes);
  const machine::ByteState* states =
      access.region.states + access.region.offset_of(access.addresses[lane], lane);
  const uint32_t size = std::min(ptx::size_of(access.style.type), access.style.width);
  if (const auto written = std::count_if(states, states + size, machine::is_defined);
      written != 0) {
    finding.message = say<"undefined.in_part(access, buffer, written, size)">(
        access.style.kind, buffer, written, size);
    finding.nudge = {};
  }
  suspects_.emplace(access.place.site, std::move(finding));
}

void UndefinedCheck::on_load_before_copy(const machine::MemoryAccess& access) {
  early_loads_.add(access.place.site, access.place, access.lanes, [&] {
    const Buffer buffer = describe(launch(), access.region, access.style);
    Finding finding = finding_about(launch(), FindingKind::kUninitializedRead, access, buffer);
    finding.message = say<"undefined.early_load(buffer)">(buffer);
    finding.notes = {first_occurrence(launch(), finding, buffer)};
    return finding;
  });
}

Finding UndefinedCheck::explain(const machine::Place& place, machine::LaneMask lanes, Origin origin,
                                machine::Use use) const {
  machine::Place source = place;
  source.site = origin.site;
  Finding finding = finding_at(launch(), FindingKind::kUninitializedRead, source, lanes);
  finding.notes = {first_by(launch(), finding)};
  const auto suspect = suspects_.find(origin.site);
  if (origin.source == Origin::Source::kShuffle) {
    finding.kind = FindingKind::kBarrierDivergence;
    finding.message = say<"undefined.shuffle">();
  } else if (origin.source == Origin::Source::kLoad && suspect != suspects_.end()) {
    finding = suspect->second;
  } else {
    finding.message = say<"undefined.variable">();
  }
  finding.notes.push_back(say<"undefined.use(use, line)">(consequence_of(use),
                                                          launch().program.sites[place.site].line));
  return finding;
}

void UndefinedCheck::on_undefined_use(const machine::Place& place, machine::LaneMask lanes,
                                      Origin origin, machine::Use use) {
  LineFindings& findings = origin.source == Origin::Source::kShuffle ? shuffles_ : findings_;
  findings.add(origin.site, place, lanes, [&] { return explain(place, lanes, origin, use); });
}

void UndefinedCheck::on_launch_end(std::span<const machine::Tally> /*tallies*/) {
  report(Stage::kEarlyLoad, early_loads_.take());
  report(Stage::kDivergence, shuffles_.take());
  report(Stage::kUndefined, findings_.take());
  suspects_.clear();
}

}  // namespace warpschool::checks
