#include "simulator/checks/undefined_check.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpschool::checks {
namespace {

using machine::Origin;
using machine::Space;

std::string consequence_of(machine::Use use) {
  switch (use) {
    case machine::Use::kBranch:
      return "decides a branch";
    case machine::Use::kAddress:
      return "becomes an address";
    case machine::Use::kAtomic:
      return "goes into an atomic";
    case machine::Use::kGlobalStore:
      return "is stored to global memory";
    default:
      return "is printed";
  }
}

std::string nudge_for(const machine::MemoryAccess& access) {
  const machine::Region& region = access.region;
  const bool accumulates = access.style.kind == machine::AccessKind::kAtomic;
  if (region.space == Space::kLocal) return "A local array starts undefined. Is every element set?";
  if (region.space == Space::kShared) {
    return accumulates ? "Shared memory starts undefined in every block. Who clears it, and does "
                         "a barrier follow?"
                       : "Shared memory starts undefined in every block. Which thread should have "
                         "written this element, and did its guard let it?";
  }
  if (accumulates) return "cudaMalloc does not clear memory. What should this start from?";
  if (std::none_of(region.states, region.states + region.size, machine::is_defined)) {
    return "Nothing in this buffer has been written, and cudaMalloc does not clear memory. Should "
           "the kernel read it at all, or is a copy or a cudaMemset missing?";
  }
  return "Only part of this buffer has been written. Did the copy (its size is in bytes) or the "
         "earlier kernel cover all of it?";
}

}  // namespace

void UndefinedCheck::on_undefined_load(const machine::MemoryAccess& access) {
  if (suspects_.contains(access.place.site)) return;
  const Buffer buffer = describe(launch(), access.region, access.style);
  Finding finding = finding_about(launch(), FindingKind::kUninitializedRead, access, buffer);
  finding.message = fmt::format("{} {} where nothing has been written",
                                verb_of(access.style.kind, true), buffer.spoken());
  finding.notes = {first_occurrence(finding, buffer)};
  finding.nudge = nudge_for(access);
  suspects_.emplace(access.place.site, std::move(finding));
}

void UndefinedCheck::on_load_before_copy(const machine::MemoryAccess& access) {
  early_loads_.add(access.place.site, access.place, access.lanes, [&] {
    const Buffer buffer = describe(launch(), access.region, access.style);
    Finding finding = finding_about(launch(), FindingKind::kUninitializedRead, access, buffer);
    finding.message =
        "load from " + buffer.spoken() + " before its asynchronous copy was waited for";
    finding.notes = {first_occurrence(finding, buffer)};
    finding.nudge =
        "The data of a cp.async is there only after the thread that started it has committed it "
        "and waited for its group. How many groups may still be pending here?";
    return finding;
  });
}

Finding UndefinedCheck::explain(const machine::Place& place, machine::LaneMask lanes, Origin origin,
                                machine::Use use) const {
  machine::Place source = place;
  source.site = origin.site;
  Finding finding = finding_at(launch(), FindingKind::kUninitializedRead, source, lanes);
  finding.notes = {"first by " + who(finding)};
  const auto suspect = suspects_.find(origin.site);
  if (origin.source == Origin::Source::kShuffle) {
    finding.kind = FindingKind::kBarrierDivergence;
    finding.message = "shuffle reads from a lane that does not take part in it";
    finding.nudge =
        "That lane has exited, is outside the mask or has no thread. Could every lane take part, "
        "with a neutral value where it has no element?";
  } else if (origin.source == Origin::Source::kLoad && suspect != suspects_.end()) {
    finding = suspect->second;
  } else {
    finding.message = "use of a variable that has not been given a value";
    finding.nudge = "A local variable starts undefined. What should this one start from?";
  }
  finding.notes.push_back(fmt::format("the undefined value {} on line {}", consequence_of(use),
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
