#include "simulator/checks/race.h"

#include "results/language.h"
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
  if (race.sort == Race::Sort::kSameValue) return say<"race.same_value(buffer)">(race.buffer);
  if (race.sort == Race::Sort::kUnfenced) {
    return say<"race.unfenced(access, buffer, other, line)">(race.later, race.buffer, race.earlier,
                                                             other_line);
  }
  if (race.sort == Race::Sort::kUnpromised)
    return say<"race.unpromised(buffer, line)">(race.buffer, other_line);
  // A thread's copy can race with an earlier one of its own.
  const bool same_thread =
      race.earlier.block == race.later.block && race.earlier.thread == race.later.thread;
  return say<"race(access, buffer, other, same_line, line)">(
      race.later, race.buffer, race.earlier, race.earlier.site == race.later.site && !same_thread,
      other_line);
}

Phrase nudge_for_engines(const Race& race, bool in_cluster) {
  using machine::Engine;
  const Race::Side& earlier = race.earlier;
  if (race.sort == Race::Sort::kUnfenced) return say<"race.proxy_fence">();
  if (race.sort == Race::Sort::kUnpromised) return say<"race.warpgroup_meets">();
  if (earlier.engine == Engine::kWgmma) return say<"race.wgmma_reads">();
  if (earlier.engine == Engine::kThread) {
    return earlier.kind == AccessKind::kLoad ? say<"race.refilled">() : say<"race.started_early">();
  }
  if (earlier.site == race.later.site && earlier.block == race.later.block &&
      earlier.thread != race.later.thread)
    return say<"race.same_copy">();
  const bool to_shared = (earlier.kind != AccessKind::kLoad) == race.in_shared;
  if (to_shared && race.in_shared && race.later.engine != Engine::kThread &&
      race.later.kind != AccessKind::kLoad)
    return say<"race.copied_over">();
  if (to_shared) return say<"race.copy_in">();
  return in_cluster && race.in_shared ? say<"race.copy_from_cluster">() : say<"race.copy_out">();
}

Phrase nudge_for(const machine::LaunchContext& launch, const Race& race) {
  const machine::Program& program = launch.program;
  if (race.earlier.engine != machine::Engine::kThread ||
      race.later.engine != machine::Engine::kThread)
    return nudge_for_engines(race, launch.request.cluster_shape().volume() > 1);
  const Distance distance = distance_of(race);
  if (race.sort == Race::Sort::kSameValue) {
    return say<"race.harmless">();
  }
  if (race.flag != machine::kNoSite && distance == Distance::kGrid && !race.in_shared) {
    return say<"race.no_fence(flag, earlier)">(program.sites[race.flag].line,
                                               program.sites[race.earlier.site].line);
  }
  if (race.lost_update) {
    return say<"race.lost_update">();
  }
  if (distance == Distance::kGrid && race.in_shared) return say<"race.across_cluster">();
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

Phrase describe_side(const machine::LaunchContext& launch, const Race::Side& side,
                     bool names_file) {
  const machine::SourceLine& source = launch.program.sites[side.site];
  return say<"race.side(access, line, file, block, thread)">(
      side, source.line, names_file ? source.file : std::string(), block_at(launch, side.block),
      thread_at(launch, side.thread));
}

}  // namespace

Phrase phrase_of(const Race::Side& side) {
  if (side.engine == machine::Engine::kThread) return machine::phrase_of(side.kind);
  if (side.engine == machine::Engine::kWgmma) return say<"access.wgmma">();
  if (side.engine == machine::Engine::kRemoteStore) return say<"access.remote_store">();
  return side.kind == AccessKind::kLoad ? say<"access.copy_from">() : say<"access.copy_to">();
}

void add_tritons_pair(Race& race, const Race::Side& earlier, const machine::MemoryAccess& later,
                      unsigned lane) {
  const machine::Place& place = later.place;
  const unsigned thread = place.warp * machine::kWarpSize + lane;
  if (earlier.block == place.block_index) {
    const bool is_first = race.threads.threads() == 1;
    const bool both_write =
        earlier.kind != AccessKind::kLoad && later.style.kind != AccessKind::kLoad;
    race.is_scalar_update |= is_first && thread == 0 && later.lanes == machine::lane_bit(0);
    race.is_scalar_update &= !both_write && race.earlier.kind == AccessKind::kLoad;
    return;
  }
  race.is_scalar_update = false;
  if (distance_of(race) == Distance::kGrid) return;
  race.earlier = earlier;
  race.later = {later.style.kind, place.site, place.block_index, thread};
  race.index = race.buffer.index_of(later.addresses[lane]);
}

Finding explain(const machine::LaunchContext& launch, const Race& race) {
  const machine::Place place{
      .block = machine::coordinates_of(race.later.block, launch.request.grid),
      .warp = race.later.thread / machine::kWarpSize,
      .site = race.later.site};
  Finding finding = finding_at(launch, FindingKind::kRace, place,
                               machine::lane_bit(race.later.thread % machine::kWarpSize));
  if (race.sort == Race::Sort::kSameValue || race.sort == Race::Sort::kUnpromised)
    finding.severity = results::Severity::kWarning;
  const machine::SourceLine& other = launch.program.sites[race.earlier.site];
  const bool two_files = other.file != finding.file;
  finding.other_line = two_files ? 0 : other.line;
  finding.message = message_of(race, other.line);
  finding.count = race.threads.threads();
  finding.buffer = race.buffer.name;
  finding.index = race.index;
  finding.notes = {
      say<"race.first(element, threads)">(race.buffer.element(race.index), finding.count),
      describe_side(launch, race.earlier, two_files), describe_side(launch, race.later, two_files)};
  finding.nudge = nudge_for(launch, race);
  // The file decides, because a CUDA kernel can take a name like those of Triton's.
  if (race.is_scalar_update && results::language_of(finding.file) == results::Language::kTriton) {
    finding.severity = results::Severity::kWarning;
    finding.nudge = say<"triton.scalar_update">();
  }
  return finding;
}

}  // namespace warpschool::checks
