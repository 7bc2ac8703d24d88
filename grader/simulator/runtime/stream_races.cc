#include "simulator/runtime/stream_races.h"

#include <algorithm>

#include "results/say.h"

namespace warpschool::runtime {
namespace {

constexpr size_t kMaxPending = 1024;

bool conflict(const Touch& a, const Touch& b) {
  return overlap(a.range, b.range) && (a.kind != b.kind || a.kind == machine::AccessKind::kStore);
}

}  // namespace

void StreamRaces::add(const machine::Allocation& buffer, Touch touch, const Work& work) {
  const StreamId stream = work.ticket.stream;
  std::erase_if(pending_, [&](const Hazard& old) {
    return timeline_.is_finished(old.work.ticket) || old.repeats(touch, stream);
  });
  const Hazard fresh{touch, work};
  for (const Hazard& old : pending_) {
    if (conflict(old.touch, touch) && !timeline_.comes_before(old.work.ticket, stream)) {
      report(buffer, old, fresh);
    }
  }
  if (pending_.size() < kMaxPending) pending_.push_back(fresh);
}

void StreamRaces::forget(Range range) {
  std::erase_if(pending_, [&](const Hazard& old) { return overlap(old.touch.range, range); });
}

void StreamRaces::report(const machine::Allocation& buffer, const Hazard& earlier,
                         const Hazard& later) {
  // Two stores may be of the same value.
  const bool may_be_harmless = earlier.touch.kind == later.touch.kind;
  const auto is_this_pair = [&](const HostFinding& old) {
    return old.site == later.work.site && old.other_site == earlier.work.site &&
           old.finding.is_error();
  };
  if (may_be_harmless && std::ranges::any_of(journal_.findings, is_this_pair)) return;
  const bool may_be_signalled = timeline_.may_be_signalled_earlier(earlier.work.ticket);
  const bool in_graph =
      timeline_.is_in_branch(earlier.work.ticket) || timeline_.is_in_branch(later.work.ticket);
  results::Finding finding{
      .kind = results::FindingKind::kRace,
      .message = say<"host.stream_race(work, writes, buffer, other, other_writes, in_graph)">(
          later.work.name, later.touch.writes(), buffer.label.name, earlier.work.name,
          earlier.touch.writes(), in_graph),
      .buffer = buffer.label.name};
  if (may_be_harmless || may_be_signalled) finding.severity = results::Severity::kWarning;
  if (may_be_signalled) finding.nudge = say<"host.callback_is_no_wait">();
  journal_.add(HostFinding{std::move(finding), later.work.site, earlier.work.site});
}

}  // namespace warpschool::runtime
