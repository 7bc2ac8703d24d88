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
    case Cause::kLongLoop:
      return {FindingKind::kTimeout, say<"stop.long_loop">()};
    default:
      return {FindingKind::kCrash, say<"stop.trap(cooperative)">(request.cooperative)};
  }
}

void explain_barrier(const machine::Program& program, const machine::StuckBarrier& stuck,
                     Finding& finding) {
  const Phrase name = say<"mbarrier(variable, offset, is_part)">(
      stuck.variable->name, stuck.offset, stuck.variable->size != sizeof(uint64_t));
  finding.buffer = stuck.variable->name;
  if (stuck.arrivals == stuck.expected_arrivals) {
    finding.message =
        say<"mbarrier.bytes(barrier, expected, arrived)">(name, stuck.expected_bytes, stuck.bytes);
    const machine::SourceLine& other = program.sites[stuck.announced_at];
    if (other.file == finding.file) finding.other_line = other.line;
    finding.notes.insert(finding.notes.begin(), say<"mbarrier.announced(line)">(other.line));
  } else {
    finding.message = say<"mbarrier.arrivals(barrier, expected, arrived)">(
        name, stuck.expected_arrivals, stuck.arrivals);
  }
}

}  // namespace

void StopCheck::on_stop(const machine::Stop& stop) {
  if (stop.cause == Cause::kDeadlock || stop.cause == Cause::kMisuse) return;  // Reported already.
  const auto [kind, message] = explain(stop, launch().request);
  Finding finding = finding_at(launch(), kind, stop.place, stop.lanes);
  finding.message = message;
  if (finding.kind == FindingKind::kTimeout) {
    finding.notes = {
        say<"stop.limit(who, steps)">(who(launch(), finding), launch().request.instruction_limit),
        say<"stop.progress(finished, blocks)">(stop.blocks_finished,
                                               launch().request.grid.volume())};
  } else {
    finding.notes = {first_by(launch(), finding)};
  }
  if (stop.barrier) explain_barrier(launch().program, *stop.barrier, finding);
  report(Stage::kStop, std::move(finding));
}

}  // namespace warpschool::checks
