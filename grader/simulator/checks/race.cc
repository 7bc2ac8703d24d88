#include "simulator/checks/race.h"

#include "results/say.h"

namespace warpschool::checks {
namespace {

using machine::AccessKind;

enum class Distance : uint8_t { kWarp, kBlock, kGrid };

Distance distance_of(const Race& race) {
  if (race.earlier.block != race.later.block) return Distance::kGrid;
  const bool same_warp =
      race.earlier.thread / machine::kWarpSize == race.later.thread / machine::kWarpSize;
  return same_warp ? Distance::kWarp : Distance::kBlock;
}

Phrase message_of(const Race& race, int other_line) {
  if (race.same_value) return say<"race.same_value(buffer)">(race.buffer);
  return say<"race(access, buffer, other, same_line, line)">(
      race.later.kind, race.buffer, race.earlier.kind, race.earlier.site == race.later.site,
      other_line);
}

Phrase nudge_for(const Race& race) {
  const Distance distance = distance_of(race);
  if (race.same_value) {
    return say<"race.harmless">();
  }
  if (race.lost_update) {
    return say<"race.lost_update">();
  }
  if (distance == Distance::kGrid) {
    return race.earlier.kind == AccessKind::kStore && race.later.kind == AccessKind::kStore
               ? say<"race.blocks_collide">()
               : say<"race.across_blocks">();
  }
  if (race.earlier.kind == AccessKind::kStore && race.later.kind == AccessKind::kStore &&
      race.earlier.site == race.later.site) {
    return say<"race.threads_collide">();
  }
  if (distance == Distance::kWarp && race.is_volatile) {
    return say<"race.volatile">();
  }
  return say<"race.no_barrier">();
}

Phrase describe_side(const machine::LaunchContext& launch, const Race::Side& side) {
  return say<"race.side(access, line, block, thread)">(
      side.kind, launch.program.sites[side.site].line,
      machine::coordinates_of(side.block, launch.request.grid),
      machine::coordinates_of(side.thread, launch.request.block));
}

}  // namespace

Finding explain(const machine::LaunchContext& launch, const Race& race) {
  const machine::Place place{
      .block = machine::coordinates_of(race.later.block, launch.request.grid),
      .warp = race.later.thread / machine::kWarpSize,
      .site = race.later.site};
  Finding finding = finding_at(launch, FindingKind::kRace, place,
                               machine::lane_bit(race.later.thread % machine::kWarpSize));
  if (race.same_value) finding.severity = results::Severity::kWarning;
  finding.other_line = launch.program.sites[race.earlier.site].line;
  finding.message = message_of(race, finding.other_line);
  finding.count = race.threads.threads();
  finding.buffer = race.buffer.name;
  finding.index = race.index;
  finding.notes = {
      say<"race.first(element, threads)">(race.buffer.element(race.index), finding.count),
      describe_side(launch, race.earlier), describe_side(launch, race.later)};
  finding.nudge = nudge_for(race);
  return finding;
}

}  // namespace warpschool::checks
