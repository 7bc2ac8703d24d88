#include "simulator/checks/stop_check.h"

#include "results/say.h"

namespace warpschool::checks {
namespace {

using Cause = machine::Stop::Cause;

std::pair<FindingKind, Phrase> explain(const machine::Stop& stop,
                                       const machine::LaunchRequest& request) {
  switch (stop.cause) {
    case Cause::kAssert:
      return {FindingKind::kAssert, say<"stop.assert(condition)">(stop.text)};
    case Cause::kStackOverflow:
      return {FindingKind::kCrash, say<"stop.stack_overflow">()};
    case Cause::kBadCall:
      return {FindingKind::kInvalidPointer, say<"stop.bad_call">()};
    case Cause::kUnsupported:
      return {FindingKind::kUnsupported, say<"stop.unsupported(what)">(stop.text)};
    case Cause::kEndlessLoop:
      return {FindingKind::kTimeout, say<"stop.endless_loop">()};
    case Cause::kEndlessWait:
      return {FindingKind::kTimeout,
              say<"stop.endless_wait(gpu_is_full)">(stop.blocks_started < request.grid.volume() &&
                                                    stop.blocks_started > 1)};
    case Cause::kTooLong:
      return {FindingKind::kTimeout, say<"stop.too_long">()};
    default:
      return {FindingKind::kCrash, say<"stop.trap(cooperative)">(request.cooperative)};
  }
}

}  // namespace

void StopCheck::on_stop(const machine::Stop& stop) {
  if (stop.cause == Cause::kDeadlock) return;  // Reported as the divergence that it is.
  const auto [kind, message] = explain(stop, launch().request);
  Finding finding = finding_at(launch(), kind, stop.place, stop.lanes);
  finding.message = message;
  if (finding.kind == FindingKind::kTimeout) {
    finding.notes = {
        say<"stop.limit(who, steps)">(who(finding), launch().request.instruction_limit),
        say<"stop.progress(finished, blocks)">(stop.blocks_finished,
                                               launch().request.grid.volume())};
  } else {
    finding.notes = {first_by(finding)};
  }
  report(Stage::kStop, std::move(finding));
}

}  // namespace warpschool::checks
