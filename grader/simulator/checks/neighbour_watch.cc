#include "simulator/checks/neighbour_watch.h"

namespace warpschool::checks {
namespace {

Finding explain(const machine::LaunchContext& launch, const NeighbourWatch::Visit& visit,
                machine::LaneMask lanes, bool late) {
  const Buffer buffer = describe(launch, visit.region, visit.style);
  Finding finding = finding_at(launch, FindingKind::kInvalidPointer, visit.place, lanes);
  if (!late) finding.severity = results::Severity::kWarning;
  finding.buffer = buffer.name;
  finding.message = say<"neighbour(access, buffer, rank, late)">(visit.style.kind, buffer,
                                                                 visit.region.rank, late);
  finding.notes = {first_by(launch, finding)};
  return finding;
}

}  // namespace

void NeighbourWatch::begin_block(const machine::Place& place) {
  if (place.residence >= hosts_.size()) hosts_.resize(place.residence + 1);
  hosts_[place.residence] = {};
}

void NeighbourWatch::pass_cluster_barrier(const machine::Place& place) {
  if (place.residence < hosts_.size()) hosts_[place.residence].has_met_others = true;
}

void NeighbourWatch::add(const machine::LaunchContext& launch, const Visit& visit) {
  const machine::Place& place = visit.place;
  if (!hosts_[place.residence].has_met_others && !launch.request.cooperative) {
    early_.add(place.site, place, visit.lanes,
               [&] { return explain(launch, visit, visit.lanes, false); });
  }
  Host& host = hosts_[place.residence - place.rank + visit.region.rank];
  if (host.has_ended) return report_late(launch, visit, visit.lanes);
  host.visits[{place.rank, place.warp, place.site, visit.lanes}] = visit;
}

void NeighbourWatch::end_block(const machine::LaunchContext& launch, const machine::Place& place) {
  Host& host = hosts_[place.residence];
  host.has_ended = true;
  // The block lasts as long as any of its threads, so what one of them knows is enough.
  ordering_.pass_barrier({.whole_block = true});
  for (const auto& entry : host.visits) {
    const Visit& visit = entry.second;
    const machine::LaneMask late = machine::lanes_where(visit.lanes, [&](unsigned lane) {
      return visit.is_async
                 ? !async_.is_over(visit.stamp, 0)
                 : !ordering_.precedes(visit.stamp, visit.place.warp * machine::kWarpSize + lane, 0,
                                       true);
    });
    if (late != 0) report_late(launch, visit, late);
  }
}

void NeighbourWatch::report_late(const machine::LaunchContext& launch, const Visit& visit,
                                 machine::LaneMask lanes) {
  late_.add(visit.place.site, visit.place, lanes,
            [&] { return explain(launch, visit, lanes, true); });
}

std::vector<Finding> NeighbourWatch::take() {
  hosts_.clear();
  std::vector<Finding> findings = late_.take();
  for (Finding& finding : early_.take()) findings.push_back(std::move(finding));
  return findings;
}

}  // namespace warpschool::checks
