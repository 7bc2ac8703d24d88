#include "simulator/checks/check.h"

#include <fmt/format.h>

namespace warpschool::checks {

Finding finding_at(const machine::LaunchContext& launch, FindingKind kind,
                   const machine::Place& place, machine::LaneMask lanes) {
  const machine::SourceLine& line = launch.program.sites[place.site];
  const unsigned thread = place.warp * machine::kWarpSize + machine::first_lane(lanes);
  return {.kind = kind,
          .file = line.file,
          .line = line.line,
          .count = machine::lane_count(lanes),
          .block = place.block,
          .thread = machine::coordinates_of(thread, launch.request.block),
          .kernel = launch.request.kernel->name};
}

std::string who(const Finding& finding) {
  return fmt::format("block {}, thread {}", to_string(finding.block.value_or(machine::Dim3{})),
                     to_string(finding.thread.value_or(machine::Dim3{})));
}

std::string verb_of(machine::AccessKind kind, bool direction) {
  if (kind == machine::AccessKind::kLoad) return direction ? "load from" : "load";
  if (kind == machine::AccessKind::kStore) return direction ? "store to" : "store";
  return direction ? "atomic on" : "atomic";
}

std::string picture_of(machine::LaneMask hashes, machine::LaneMask dots) {
  std::string lanes(machine::kWarpSize, ' ');
  for (const unsigned lane : machine::EachBit(hashes)) lanes[lane] = '#';
  for (const unsigned lane : machine::EachBit(dots)) lanes[lane] = '.';
  return "[" + lanes + "]";
}

}  // namespace warpschool::checks
