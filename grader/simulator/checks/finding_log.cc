#include "simulator/checks/finding_log.h"

#include <algorithm>
#include <utility>

namespace warpschool::checks {
namespace {

using results::Finding;

bool share_a_line(const Finding& a, const Finding& b) {
  return a.file == b.file && (a.line == b.line || a.other_line == b.line || a.line == b.other_line);
}

bool is_same_place(const Finding& a, const Finding& b) {
  return a.kind == b.kind && a.file == b.file &&
         std::minmax(a.line, a.other_line) == std::minmax(b.line, b.other_line);
}

}  // namespace

void FindingLog::add(Stage stage, Finding finding) {
  of_launch_.push_back({stage, std::move(finding)});
}

// A load that loses a race finds no value yet, and one that overtakes a cp.async races with it.
bool FindingLog::is_explained(const Entry& entry) const {
  if (entry.stage != Stage::kUndefined && entry.stage != Stage::kRace) return false;
  const Stage cause = entry.stage == Stage::kUndefined ? Stage::kRace : Stage::kEarlyLoad;
  return std::ranges::any_of(of_launch_, [&](const Entry& other) {
    return other.stage == cause && other.finding.is_error() &&
           other.finding.buffer == entry.finding.buffer &&
           share_a_line(other.finding, entry.finding);
  });
}

void FindingLog::end_launch() {
  std::ranges::stable_sort(of_launch_, {}, [&](const Entry& entry) {
    const auto is_this = [&](const Finding& other) { return is_same_place(other, entry.finding); };
    return std::pair(entry.stage, std::ranges::find_if(occurrences_, is_this));
  });
  occurrences_.clear();
  for (const Entry& entry : of_launch_) {
    if (!is_explained(entry)) fold(findings_, entry.finding);
  }
  of_launch_.clear();
}

void fold(std::vector<Finding>& findings, Finding finding) {
  const auto earlier = std::ranges::find_if(
      findings, [&](const Finding& other) { return is_same_place(other, finding); });
  if (earlier == findings.end()) {
    findings.push_back(std::move(finding));
  } else if (earlier->severity == finding.severity) {
    earlier->count += finding.count;
  } else if (finding.is_error()) {
    *earlier = std::move(finding);
  }
}

std::vector<Finding> FindingLog::take() {
  std::ranges::stable_partition(findings_, &Finding::is_error);
  return std::exchange(findings_, {});
}

}  // namespace warpschool::checks
