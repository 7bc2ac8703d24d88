#include "simulator/checks/divergence_check.h"

#include <fmt/format.h>

#include <map>

namespace warpschool::checks {
namespace {

constexpr size_t kMostLinesListed = 4;

std::string name_of(const machine::Instruction& instruction) {
  const ptx::Instruction& source = *instruction.source;
  if (instruction.category == machine::Category::kBarrier) return "barrier";
  if (instruction.category == machine::Category::kShuffle) return "shuffle";
  if (source.opcode == "bar") return "__syncwarp";
  return source.opcode == "redux" ? "warp reduction" : source.opcode;
}

}  // namespace

Finding DivergenceCheck::start_finding(const machine::Place& place, machine::LaneMask lanes) const {
  Finding finding = finding_at(launch(), FindingKind::kBarrierDivergence, place, lanes);
  finding.notes = {"first by " + who(finding)};
  return finding;
}

// "block 0 has 16 threads at the barrier on line 12"
std::vector<std::string> DivergenceCheck::whereabouts(
    std::span<const machine::Waiters> waiters) const {
  std::map<std::pair<int, const machine::Instruction*>, unsigned> threads;
  for (const machine::Waiters& group : waiters) {
    const int line = launch().program.sites[group.place.site].line;
    threads[{line, group.place.instruction}] += machine::lane_count(group.lanes);
  }
  std::vector<std::string> notes;
  for (const auto& [where, count] : threads) {
    if (notes.size() == kMostLinesListed) break;
    notes.push_back(
        fmt::format("block {} has {} at the {} on line {}", to_string(waiters.front().place.block),
                    support::counted(count, "thread"), name_of(*where.second), where.first));
  }
  return notes;
}

void DivergenceCheck::on_split_barrier(std::span<const machine::Waiters> waiters) {
  for (const machine::Waiters& group : waiters) {
    findings_.add(group.place.site, group.place, group.lanes, [&] {
      Finding finding = start_finding(group.place, group.lanes);
      finding.message = "threads of one block wait at different barriers";
      std::ranges::move(whereabouts(waiters), std::back_inserter(finding.notes));
      finding.nudge =
          "Every thread that is still running must reach the same __syncthreads(). Does a "
          "condition or a loop around one depend on the thread?";
      return finding;
    });
  }
}

void DivergenceCheck::on_deadlock(std::span<const machine::Waiters> waiters) {
  // Those at a barrier are only held up by those who wait within a warp, and these come first.
  const bool barriers_only =
      waiters.front().place.instruction->category == machine::Category::kBarrier;
  for (const machine::Waiters& group : waiters) {
    if (!barriers_only && group.place.instruction->category == machine::Category::kBarrier)
      continue;
    findings_.add(group.place.site, group.place, group.lanes, [&] {
      Finding finding = start_finding(group.place, group.lanes);
      finding.message = name_of(*group.place.instruction) + " waits for threads that never come";
      std::ranges::move(whereabouts(waiters), std::back_inserter(finding.notes));
      finding.nudge = barriers_only
                          ? "Do as many threads arrive as this barrier was told to expect?"
                          : "Every live lane of the mask must come here. Can this be moved out of "
                            "the branch, or does the mask name too many lanes?";
      return finding;
    });
  }
}

void DivergenceCheck::on_lanes_outside_mask(const machine::Place& place, machine::LaneMask lanes,
                                            machine::LaneMask mask) {
  findings_.add(place.site, place, lanes, [&] {
    Finding finding = start_finding(place, lanes);
    finding.message = fmt::format("{} by lanes that its mask {:#x} leaves out",
                                  name_of(*place.instruction), mask);
    finding.notes.push_back(fmt::format("warp {}  {}  {} in the mask, {} left out", place.warp,
                                        picture_of(mask, lanes), machine::lane_count(mask),
                                        machine::lane_count(lanes)));
    finding.nudge =
        "The mask has one bit for each of a warp's 32 lanes, and must name every lane that calls. "
        "Which lanes get here?";
    return finding;
  });
}

void DivergenceCheck::on_partial_warp(const machine::Place& place, machine::LaneMask lanes) {
  findings_.add(place.site, place, lanes, [&] {
    Finding finding = start_finding(place, lanes);
    finding.message = fmt::format("{} by only {} of a warp's 32 lanes", name_of(*place.instruction),
                                  machine::lane_count(lanes));
    finding.notes.push_back(fmt::format("warp {}  {}", place.warp, picture_of(lanes, ~lanes)));
    finding.nudge =
        "The 32 lanes hold a matrix between them. Is the block made of whole warps, and does every "
        "guard around this treat a warp's lanes alike?";
    return finding;
  });
}

void DivergenceCheck::on_launch_end(std::span<const machine::Tally> /*tallies*/) {
  report(Stage::kDivergence, findings_.take());
}

}  // namespace warpschool::checks
