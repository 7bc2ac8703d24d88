#include "simulator/checks/race.h"

#include <fmt/format.h>

#include "support/text.h"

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

std::string message_of(const Race& race, int other_line) {
  const std::string buffer = race.buffer.spoken();
  if (race.same_value) return "several threads store the same value to one element of " + buffer;
  const std::string other =
      race.earlier.site == race.later.site
          ? "another thread's " + verb_of(race.earlier.kind) + " here"
          : fmt::format("the {} on line {}", verb_of(race.earlier.kind), other_line);
  return fmt::format("{} {} races with {}", verb_of(race.later.kind, true), buffer, other);
}

std::string nudge_for(const Race& race) {
  const Distance distance = distance_of(race);
  if (race.same_value) {
    return "That is harmless while the values are equal. Would one thread be enough?";
  }
  if (race.lost_update) {
    return "Many threads update one element, and each may overwrite what another has just "
           "written. Should each have its own, or should the update be atomic?";
  }
  if (distance == Distance::kGrid) {
    return race.earlier.kind == AccessKind::kStore && race.later.kind == AccessKind::kStore
               ? "Two blocks write the same element. Does the index depend on the block?"
               : "Blocks run in any order, and __syncthreads() holds only within one. Should the "
                 "second step be a launch of its own, or write to another buffer?";
  }
  if (race.earlier.kind == AccessKind::kStore && race.later.kind == AccessKind::kStore &&
      race.earlier.site == race.later.site) {
    return "Two threads write the same element. Should their indices differ?";
  }
  if (distance == Distance::kWarp && race.is_volatile) {
    return "The lanes of a warp need not run in step, and volatile does not make them. Where "
           "would __syncwarp() separate the reads from the writes?";
  }
  return "Either may come first. Where would a __syncthreads() make every thread finish the one "
         "before any starts the other?";
}

std::string describe_side(const machine::LaunchContext& launch, const Race::Side& side) {
  return fmt::format("{:<6} on line {} by block {}, thread {}", verb_of(side.kind),
                     launch.program.sites[side.site].line,
                     to_string(machine::coordinates_of(side.block, launch.request.grid)),
                     to_string(machine::coordinates_of(side.thread, launch.request.block)));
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
      fmt::format("first at {}, where nothing orders these two; {}",
                  race.buffer.element(race.index), support::counted(finding.count, "thread")),
      "  " + describe_side(launch, race.earlier), "  " + describe_side(launch, race.later)};
  finding.nudge = nudge_for(race);
  return finding;
}

}  // namespace warpschool::checks
