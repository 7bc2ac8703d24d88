#include "simulator/runtime/journal.h"

#include <algorithm>

#include "results/accumulate.h"
#include "simulator/checks/finding_log.h"

namespace warpschool::runtime {

void Journal::add(HostFinding finding) {
  const auto same = std::ranges::find_if(findings, [&](const HostFinding& old) {
    return old.site == finding.site && old.finding.kind == finding.finding.kind &&
           old.finding.severity == finding.finding.severity && old.error == finding.error;
  });
  if (same != findings.end()) {
    ++same->finding.count;
    same->excused = finding.excused;
  } else if (findings.size() < kMaxFindings) {
    findings.push_back(std::move(finding));
  }
}

void Journal::add(std::vector<results::Finding> of_launch) {
  for (results::Finding& finding : of_launch) checks::fold(device_findings, std::move(finding));
  findings_before.resize(device_findings.size(), findings.size());
}

void Journal::add(results::Launch launch) {
  if (launches.size() >= kMaxLaunches) {
    const auto same = std::ranges::find(launches.rbegin(), launches.rend(), launch.symbol,
                                        &results::Launch::symbol);
    if (same != launches.rend()) {
      folded_launches = true;
      return results::accumulate(*same, launch);
    }
  }
  launches.push_back(std::move(launch));
}

void Journal::add(const results::RuntimeCall& call) {
  if (calls.size() < kMaxCalls) calls.push_back(call);
}

void Journal::notice(CudaError error) {
  if (error == CudaError::kSuccess) return;
  for (HostFinding& finding : findings) finding.excused |= finding.error != CudaError::kSuccess;
}

}  // namespace warpschool::runtime
