#include "simulator/machine/interpreter.h"

#include "simulator/machine/following.h"

namespace warpschool::machine {
namespace {

LaneMask enabled_lanes(Warp& warp, const Instruction& instruction, Tally& tally) {
  warp.use(instruction.guard, warp.running, Use::kBranch);
  const LaneMask lanes =
      (warp.registers.mask(instruction.guard) ^ instruction.guard_flip) & warp.running;
  if (lanes != warp.running) tally.masked_threads += lane_count(warp.running & ~lanes);
  return lanes;
}

void run_one(Warp& warp, const Instruction& instruction) {
  Grid& grid = warp.grid;
  const Site site =
      instruction.site != kNoSite ? instruction.site : warp.call_sites[first_lane(warp.running)];
  warp.place.instruction = &instruction;
  warp.place.site = site;

  Tally& tally = grid.tally(warp.pc++, site);
  ++tally.warps;
  ++warp.executed;
  tally.threads += lane_count(warp.running);
  warp.block.steps += instruction.steps;
  const LaneMask lanes =
      instruction.guarded ? enabled_lanes(warp, instruction, tally) : warp.running;
  if (!warp.copies.empty()) {
    tally.overlapped_threads += lane_count(lanes);
    tally.overlapped_bytes += uint64_t{lane_count(lanes)} * warp.bytes_in_flight;
  }
  if (grid.is_followed) [[unlikely]] {
    execute_followed(warp, lanes);
  } else if (lanes != 0) {
    instruction.behaviour->execute(warp, lanes);
  }
}

// Nothing that is tallied changes within such a stretch, so it is tallied once.
void run_straight(Warp& warp, const Instruction& first, uint64_t deadline) {
  const LaneMask lanes = warp.running;
  uint64_t& steps = warp.block.steps;
  const Instruction* at = &first;
  const Instruction* const end = at + first.straight;
  do {
    warp.place.instruction = at;
    warp.place.site = at->site;
    steps += at->steps;
    at->behaviour->execute(warp, lanes);
    ++at;
  } while (at != end && steps < deadline && at->rank < warp.rival_rank);

  const auto count = static_cast<uint32_t>(at - &first);
  const uint64_t overlapped = warp.copies.empty() ? 0 : lane_count(lanes);
  warp.grid.tally_stretch(warp.pc, count,
                          {1, lane_count(lanes), overlapped, overlapped * warp.bytes_in_flight});
  warp.pc += count;
  warp.executed += count;
}

}  // namespace

void run_path(Warp& warp, uint64_t deadline) {
  const Instruction* const code = warp.grid.program.instructions.data();
  do {
    const Instruction& instruction = code[warp.pc];
    if (instruction.straight != 0 && !warp.grid.is_followed) {
      run_straight(warp, instruction, deadline);
    } else {
      run_one(warp, instruction);
    }
  } while (warp.running != 0 && code[warp.pc].rank < warp.rival_rank &&
           warp.block.steps < deadline);
}

}  // namespace warpschool::machine
