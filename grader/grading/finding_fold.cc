#include "grading/finding_fold.h"

#include <algorithm>

#include "results/arguments.h"
#include "results/say.h"

namespace warpschool::grading {
namespace {

using results::Finding;

// What tells apart findings that have no line of their own, and does not change with the size: a
// wrong buffer's name, the nudge of a lesson's own rule, or a budget's name.
results::Value subject(const Finding& finding) {
  if (finding.kind == results::FindingKind::kOverBudget) return argument(finding.message, "budget");
  if (finding.kind != results::FindingKind::kWrongResult) return {};
  return finding.buffer.empty() ? results::Value(finding.nudge) : finding.buffer;
}

bool same_cause(const Finding& first, const Finding& second) {
  return first.kind == second.kind && first.severity == second.severity &&
         first.line == second.line && first.other_line == second.other_line &&
         subject(first) == subject(second);
}

results::Phrase case_note(const results::Params& params, size_t others) {
  return results::say<"case.with(params, others)">(params, others);
}

}  // namespace

void FindingFold::add(const std::vector<Finding>& findings, const results::Params& params,
                      const results::Phrase& remark) {
  const size_t addition = ++additions_;
  for (const Finding& finding : findings) {
    const auto earlier = std::ranges::find_if(entries_, [&](const Entry& entry) {
      // Within one case, two wrong buffers or two broken rules are two things to know.
      const bool sibling =
          entry.additions.front() == addition && entry.finding.message != finding.message;
      return same_cause(entry.finding, finding) && !sibling;
    });
    if (earlier != entries_.end()) {
      if (earlier->additions.back() != addition) earlier->additions.push_back(addition);
      continue;
    }
    entries_.push_back({finding, params, {addition}});
    Finding& kept = entries_.back().finding;
    if (kept.file.empty()) kept.file = source_name_;
    if (!remark.empty()) kept.notes.push_back(remark);
  }
}

bool FindingFold::came_first_in(const Finding& finding, const results::Params& params) {
  const results::Phrase with = case_note(params, 0);
  return params.empty() || std::ranges::any_of(finding.notes, [&](const results::Phrase& note) {
           return note.id == with.id && argument(note, "params") == argument(with, "params");
         });
}

std::vector<Finding> FindingFold::findings() const {
  const bool any_error =
      std::ranges::any_of(entries_, [](const Entry& entry) { return entry.finding.is_error(); });
  std::vector<Finding> folded;
  for (const auto& [finding, first_case, additions] : entries_) {
    if (any_error && !finding.is_error()) continue;
    folded.push_back(finding);
    if (first_case.empty()) continue;
    folded.back().notes.push_back(case_note(first_case, additions.size() - 1));
  }
  return folded;
}

}  // namespace warpschool::grading
