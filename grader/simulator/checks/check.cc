#include "simulator/checks/check.h"

#include "results/say.h"

namespace warpschool::machine {

results::Phrase phrase_of(AccessKind kind) {
  if (kind == AccessKind::kLoad) return results::say<"access.load">();
  return kind == AccessKind::kStore ? results::say<"access.store">()
                                    : results::say<"access.atomic">();
}

}  // namespace warpschool::machine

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

results::Index block_at(const machine::LaunchContext& launch, uint64_t number) {
  const machine::Dim3 grid = launch.request.grid;
  return results::index_in(machine::coordinates_of(number, grid), grid);
}

results::Index thread_at(const machine::LaunchContext& launch, uint64_t number) {
  const machine::Dim3 block = launch.request.block;
  return results::index_in(machine::coordinates_of(number, block), block);
}

Phrase who(const machine::LaunchContext& launch, const Finding& finding) {
  return results::thread_name(
      results::index_in(finding.block.value_or(machine::Dim3{}), launch.request.grid),
      results::index_in(finding.thread.value_or(machine::Dim3{}), launch.request.block));
}

Phrase first_by(const machine::LaunchContext& launch, const Finding& finding,
                const Phrase& element) {
  return say<"first_by(who, element)">(who(launch, finding), element);
}

Phrase picture_of(machine::LaneMask good, machine::LaneMask bad) {
  return say<"lanes(good, bad)">(good, bad);
}

}  // namespace warpschool::checks
