#include "grading/budgets.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "results/index.h"
#include "results/say.h"

namespace warpschool::grading {
namespace {

using results::say;

struct Culprit {
  const results::LineProfile* line = nullptr;
  Measures::LineValue share;
  results::Dim3 grid;  // Of the line's launch.
};

Culprit find_culprit(const course::Budget& budget, bool too_high,
                     const results::Execution& execution, const Measures& measures) {
  const double sign = budget.blame || too_high ? 1 : -1;
  const auto rank = [&](const Measures::LineValue& share) {
    return std::pair(sign * share.value, share.activity);
  };
  Culprit worst;
  for (const results::Launch& launch : execution.launches) {
    for (const results::LineProfile& line : launch.lines) {
      Measures::LineValue share = measures.on_line(budget.blame.value_or(budget.measure), line);
      if (share.activity > 0 && (worst.line == nullptr || rank(share) > rank(worst.share)))
        worst = {&line, std::move(share), launch.grid};
    }
  }
  return worst;
}

// Whether a counter's name or an opcode's pattern speaks of accesses like this one. A total
// of bytes does not: no single access shows why there are too many.
bool concerns(const std::string& name, const results::WarpAccess& access) {
  if (name.ends_with("_bytes") || access.active == 0) return false;
  const auto has = [&](std::string_view part) { return name.find(part) != std::string::npos; };
  return has(access.space == results::MemorySpace::kShared ? "shared" : "global") &&
         (access.is_store ? has("store") || has("st.") : has("load") || has("ld."));
}

const results::WarpAccess* access_to_draw(const Culprit& culprit) {
  const results::WarpAccess* chosen = nullptr;
  for (const results::WarpAccess& access : culprit.line->costliest) {
    const bool relevant = std::ranges::any_of(
        culprit.share.names, [&](const std::string& name) { return concerns(name, access); });
    if (relevant && (chosen == nullptr || access.cost > chosen->cost)) chosen = &access;
  }
  return chosen;
}

// For a line of a helper: the call that made that request, or else the costliest one. Otherwise 0.
int caller_of(const results::LineProfile& line, const results::WarpAccess* access) {
  if (line.costliest.empty()) return 0;
  if (access == nullptr)
    access = &*std::ranges::max_element(line.costliest, {}, &results::WarpAccess::cost);
  return access->line == line.line ? 0 : access->line;
}

results::Phrase picture_of(const results::WarpAccess& access, results::Dim3 grid) {
  const results::Phrase warp =
      say<"warp.name(warp, block)">(access.warp, results::index_in(access.block, grid));
  return say<
      "warp(warp, buffer, is_store, is_shared, width, cost, active, offsets, "
      "base_offset, element_size)">(
      warp, access.buffer, access.is_store, access.space == results::MemorySpace::kShared,
      access.width, access.cost, access.active,
      std::vector<int64_t>(access.offsets.begin(), access.offsets.end()), access.base_offset,
      access.element_size);
}

}  // namespace

BudgetVerdict apply_budget(const course::Budget& budget, const results::Execution& execution,
                           const results::Params& params, const Measures& measures) {
  const double measured = measures.of(budget.measure);
  const double least = budget.at_least ? measures.of(*budget.at_least) : -HUGE_VAL;
  const double most = budget.at_most ? measures.of(*budget.at_most) : HUGE_VAL;
  const results::Phrase limit = !budget.at_least  ? say<"limit.at_most(most)">(most)
                                : !budget.at_most ? say<"limit.at_least(least)">(least)
                                : least == most   ? say<"limit.exactly(value)">(most)
                                                  : say<"limit.between(least, most)">(least, most);
  BudgetVerdict verdict{
      {budget.name, params, measured, limit, measured >= least && measured <= most, budget.row}};
  if (verdict.result.passed) return verdict;

  results::Finding& finding = verdict.finding.emplace(results::Finding{
      .kind = results::FindingKind::kOverBudget,
      .message = say<"budget.missed(budget, measured, limit)">(budget.name, measured, limit),
      .nudge = results::quote(budget.nudge)});
  if (measured > most && !results::find_param(params, budget.measure.text)) {
    if (budget.measure.text == "work") finding.notes = {say<"budget.work">()};
    if (budget.measure.text == "span")
      finding.notes = {say<"budget.span(launches)">(execution.launches.size() > 1)};
  }
  if (reads(budget.measure, "leaked_bytes") && !execution.leaks.empty()) {
    const results::Leak& leak = execution.leaks.front();
    finding.line = leak.line;
    finding.notes = {say<"budget.leak(buffer, bytes, others)">(leak.buffer, leak.bytes,
                                                               execution.leaks.size() - 1)};
    return verdict;
  }
  const Culprit culprit = find_culprit(budget, measured > most, execution, measures);
  if (culprit.line == nullptr) return verdict;
  finding.file = culprit.line->file;
  finding.line = culprit.line->line;
  const results::WarpAccess* access = access_to_draw(culprit);
  // A helper does what it is asked to, so its caller is blamed. Both lines are shown.
  if (const int caller = caller_of(*culprit.line, access); caller != 0) {
    finding.other_line = std::exchange(finding.line, caller);
    finding.notes.push_back(say<"budget.in_helper(line, caller)">(finding.other_line, caller));
  }
  if (access != nullptr) finding.notes.push_back(picture_of(*access, culprit.grid));
  return verdict;
}

}  // namespace warpschool::grading
