#include "simulator/checks/divergence_check.h"

#include <map>

#include "results/say.h"
#include "simulator/machine/loaded_module.h"

namespace warpschool::checks {
namespace {

constexpr size_t kMostLinesListed = 4;

bool is_barrier(const machine::Instruction& instruction) {
  return instruction.category == machine::Category::kBarrier ||
         instruction.category == machine::Category::kClusterBarrier;
}

Phrase name_of(const machine::Instruction& instruction) {
  const ptx::Instruction& source = *instruction.source;
  if (instruction.category == machine::Category::kBarrier) return say<"operation.barrier">();
  if (is_barrier(instruction)) return say<"operation.cluster_barrier">();
  if (instruction.category == machine::Category::kShuffle) return say<"operation.shuffle">();
  if (source.opcode == "bar") return say<"operation.syncwarp">();
  return source.opcode == "redux" ? say<"operation.reduction">()
                                  : say<"operation.other(opcode)">(source.opcode);
}

// Whether a warp that comes to `barrier` from `previous` is in a later round of a loop, which the
// compiler may have unrolled.
bool is_later_round(const machine::Program& program, const machine::Instruction& barrier,
                    const machine::Instruction& previous) {
  const ptx::Module& code = program.module->code();
  const auto routine_of = [&](const machine::Instruction& instruction) {
    return std::ranges::upper_bound(program.routines, &instruction - program.instructions.data(),
                                    {}, &machine::Routine::entry);
  };
  const auto frames = ptx::source_frames(code, *barrier.source);
  return routine_of(barrier) == routine_of(previous) &&
         std::ranges::any_of(program.instructions, [&](const machine::Instruction& other) {
           return is_barrier(other) && other.site == barrier.site && other.rank <= previous.rank &&
                  ptx::source_frames(code, *other.source) == frames;
         });
}

}  // namespace

Finding DivergenceCheck::start_finding(const machine::Place& place, machine::LaneMask lanes) const {
  Finding finding = finding_at(launch(), FindingKind::kBarrierDivergence, place, lanes);
  finding.notes = {first_by(launch(), finding)};
  return finding;
}

// "block 0 has 16 threads at the barrier on line 12"
std::vector<Phrase> DivergenceCheck::whereabouts(std::span<const machine::Waiters> waiters) const {
  std::map<std::tuple<uint64_t, int, const machine::Instruction*>, unsigned> threads;
  for (const machine::Waiters& group : waiters) {
    const int line = launch().program.sites[group.place.site].line;
    threads[{group.place.block_index, line, group.place.instruction}] +=
        machine::lane_count(group.lanes);
  }
  std::vector<Phrase> notes;
  for (const auto& [where, count] : threads) {
    if (notes.size() == kMostLinesListed) break;
    const auto& [block, line, instruction] = where;
    notes.push_back(say<"divergence.waiting(block, threads, operation, line)">(
        block_at(launch(), block), count, name_of(*instruction), line));
  }
  return notes;
}

void DivergenceCheck::on_split_barrier(std::span<const machine::Waiters> waiters) {
  for (const machine::Waiters& group : waiters) {
    findings_.add(group.place.site, group.place, group.lanes, [&] {
      Finding finding = start_finding(group.place, group.lanes);
      finding.message = say<"divergence.split">();
      std::ranges::move(whereabouts(waiters), std::back_inserter(finding.notes));
      return finding;
    });
  }
}

// Threads that return before a barrier which they never came to are the usual early return.
void DivergenceCheck::on_lanes_gone(const machine::Place& place, machine::LaneMask lanes,
                                    const machine::Instruction* previous) {
  const auto [entry, is_new] = later_rounds_.try_emplace({place.instruction, previous});
  if (is_new) entry->second = is_later_round(launch().program, *place.instruction, *previous);
  if (!entry->second) return;
  warnings_.add(place.site, place, lanes, [&] {
    Finding finding = start_finding(place, lanes);
    finding.severity = results::Severity::kWarning;
    finding.message = say<"divergence.skipped_round">();
    finding.notes.push_back(
        say<"divergence.warp_picture(warp, lanes)">(place.warp, picture_of(~lanes, lanes)));
    return finding;
  });
}

void DivergenceCheck::on_deadlock(std::span<const machine::Waiters> waiters) {
  // Those at a barrier are only held up by those who wait within a warp, and these come first.
  const bool barriers_only = is_barrier(*waiters.front().place.instruction);
  for (const machine::Waiters& group : waiters) {
    if (!barriers_only && is_barrier(*group.place.instruction)) continue;
    findings_.add(group.place.site, group.place, group.lanes, [&] {
      Finding finding = start_finding(group.place, group.lanes);
      finding.message = say<"divergence.deadlock(operation, at_barrier)">(
          name_of(*group.place.instruction), barriers_only);
      if (group.place.instruction->source->opcode == "wgmma")
        finding.nudge = say<"divergence.warpgroup">();
      std::ranges::move(whereabouts(waiters), std::back_inserter(finding.notes));
      return finding;
    });
  }
}

void DivergenceCheck::on_lanes_outside_mask(const machine::Place& place, machine::LaneMask lanes,
                                            machine::LaneMask mask) {
  findings_.add(place.site, place, lanes, [&] {
    Finding finding = start_finding(place, lanes);
    finding.message =
        say<"divergence.outside_mask(operation, mask)">(name_of(*place.instruction), mask);
    finding.notes.push_back(say<"divergence.mask_picture(warp, lanes, in_mask, left_out)">(
        place.warp, picture_of(mask, lanes), machine::lane_count(mask),
        machine::lane_count(lanes)));
    return finding;
  });
}

void DivergenceCheck::on_partial_warp(const machine::Place& place, machine::LaneMask lanes) {
  findings_.add(place.site, place, lanes, [&] {
    Finding finding = start_finding(place, lanes);
    finding.message = say<"divergence.partial_warp(operation, lanes)">(name_of(*place.instruction),
                                                                       machine::lane_count(lanes));
    finding.notes.push_back(
        say<"divergence.warp_picture(warp, lanes)">(place.warp, picture_of(lanes, ~lanes)));
    return finding;
  });
}

void DivergenceCheck::on_launch_end(std::span<const machine::Tally> /*tallies*/) {
  report(Stage::kDivergence, findings_.take());
  report(Stage::kDivergence, warnings_.take());
}

}  // namespace warpschool::checks
