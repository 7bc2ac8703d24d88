#include "grading/reruns.h"

#include <algorithm>
#include <map>

#include "results/say.h"

namespace warpschool::grading {
namespace {

using results::BlockOrder;
using results::Finding;
using results::say;

constexpr uint64_t kSmallWork = 10'000;  // Warp instructions.
constexpr int kReorderedInARow = 2;      // Cases.

// Any other traffic between blocks is a race, whatever their order.
bool blocks_may_communicate(const results::Launch& launch) {
  constexpr auto kStrong = std::to_array<std::string_view>(
      {"atom.", "red.", ".volatile", ".relaxed", ".acquire", ".release"});
  return launch.grid.volume() > 1 &&
         std::ranges::any_of(launch.instructions, [&](const auto& counted) {
           const auto has = [&](std::string_view part) {
             return counted.first.find(part) != std::string::npos;
           };
           return std::ranges::any_of(kStrong, has) && !has(".shared");
         });
}

// What a kernel prints passes through host code, which can keep it. printf is one of the few calls
// that the compilers do not inline.
bool may_have_printed(const results::Execution& execution) {
  return std::ranges::any_of(execution.launches, [](const results::Launch& launch) {
    return std::ranges::any_of(
        launch.instructions, [](const auto& counted) { return counted.first.starts_with("call"); });
  });
}

Finding computed_by_host(const CaseRun& failed) {
  const auto wrong = std::ranges::find(failed.execution.findings,
                                       results::FindingKind::kWrongResult, &Finding::kind);
  const std::string buffer = wrong != failed.execution.findings.end() ? wrong->buffer : "";
  return {.kind = results::FindingKind::kWrongResult,
          .message = say<"rerun.by_host(buffer)">(buffer),
          .buffer = buffer,
          .notes = {say<"rerun.blindfolded">()}};
}

}  // namespace

void RerunPlan::add(size_t index, const std::string& row, const CaseRun& passed) {
  const results::Execution& execution = passed.execution;
  if ((execution.bytes_to_host > 0 || passed.has_host_arrays || may_have_printed(execution)) &&
      std::ranges::any_of(passed.buffers, &CaseBuffer::judged)) {
    seen_by_host_.push_back(index);
  }
  if (std::ranges::any_of(execution.launches, blocks_may_communicate))
    communicating_.push_back({index, row, execution.total()[results::Counter::kWarpInstructions]});
}

std::vector<Rerun> RerunPlan::reruns() const {
  std::vector<Rerun> reruns;
  reruns.reserve(seen_by_host_.size());
  for (const size_t index : seen_by_host_) reruns.push_back({index, {.blindfolded = true}});

  // The largest of the small cases have the most blocks. Where none is small, the smallest will do.
  std::vector<Candidate> candidates = communicating_;
  std::ranges::stable_sort(candidates, {}, [](const Candidate& candidate) {
    return candidate.work <= kSmallWork ? kSmallWork - candidate.work : candidate.work;
  });
  std::map<std::string, int> taken;
  for (const Candidate& candidate : candidates) {
    if (taken[candidate.row]++ >= (candidate.work <= kSmallWork ? kReorderedInARow : 1)) continue;
    for (const BlockOrder order : {BlockOrder::kReversed, BlockOrder::kInTurns})
      reruns.push_back({candidate.index, {.block_order = order}});
  }
  return reruns;
}

bool host_saw_the_data(const CaseRun& passed) {
  return (passed.has_host_arrays || passed.execution.bytes_to_host > passed.bytes_host_may_see ||
          may_have_printed(passed.execution)) &&
         std::ranges::any_of(passed.buffers, &CaseBuffer::judged);
}

std::vector<Finding> explain_rerun(const Rerun& rerun, const CaseRun& failed) {
  using enum results::FindingKind;
  std::vector<Finding> findings = failed.execution.findings;
  const bool unfinished =
      results::has_error(findings, kTimeout) || results::has_error(findings, kUnsupported);
  if (rerun.conditions.blindfolded && !unfinished) return {computed_by_host(failed)};
  const bool reversed = rerun.conditions.block_order == BlockOrder::kReversed;
  for (Finding& finding : findings) {
    if (rerun.conditions.blindfolded) {
      // Hiding the data takes steps, so running out of them need not be the student's doing.
      finding.kind = kUnsupported;
      finding.notes.push_back(say<"rerun.unfinished">());
    } else {
      finding.notes.push_back(say<"rerun.reordered(reversed)">(reversed));
      if (!unfinished) finding.nudge = say<"rerun.any_order(reversed)">(reversed);
    }
  }
  return findings;
}

}  // namespace warpschool::grading
