#include "simulator/checks/stop_check.h"

#include <fmt/format.h>

#include "support/text.h"

namespace warpschool::checks {
namespace {

using Cause = machine::Stop::Cause;

struct Wording {
  FindingKind kind;
  std::string message;
  std::string nudge;
};

Wording wording_of(const machine::Stop& stop, const machine::LaunchRequest& request) {
  switch (stop.cause) {
    case Cause::kAssert:
      return {FindingKind::kAssert, "assertion failed: " + stop.text,
              "The kernel stopped here. Which values does this thread have, and who gave them?"};
    case Cause::kStackOverflow:
      return {FindingKind::kCrash, "the thread's stack overflows",
              "Does the recursion reach its base case, and are the local arrays small?"};
    case Cause::kBadCall:
      return {FindingKind::kInvalidPointer, "call through a pointer to no device function",
              "An address taken on the host, like an object with virtual functions that was built "
              "there, means nothing on the device."};
    case Cause::kUnsupported:
      return {FindingKind::kUnsupported, "the simulator does not support " + stop.text,
              "This is a limit of the simulator, and need not be a mistake."};
    case Cause::kEndlessLoop:
      return {FindingKind::kTimeout, "this loop shows no sign of ending",
              "What should change each time round, and does it for this thread?"};
    case Cause::kEndlessWait:
      return {FindingKind::kTimeout, "this loop waits for something that never happens",
              stop.blocks_started < request.grid.volume() && stop.blocks_started > 1
                  ? "The GPU is full of waiting blocks, so the others cannot start. Blocks may "
                    "wait for each other only in a cooperative launch."
                  : "Which thread should change what it reads, and can that thread get there?"};
    case Cause::kTooLong:
      return {FindingKind::kTimeout, "the launch is too long for the simulator's limit",
              "Blocks were still finishing, so it may just be large. Try a smaller size."};
    default:
      return {FindingKind::kCrash, "the kernel trapped",
              request.cooperative ? ""
                                  : "A trap comes from __trap() or from a library that "
                                    "refuses its input, as grid.sync() does outside a "
                                    "cooperative launch."};
  }
}

}  // namespace

void StopCheck::on_stop(const machine::Stop& stop) {
  if (stop.cause == Cause::kDeadlock) return;  // Reported as the divergence that it is.
  Wording wording = wording_of(stop, launch().request);
  Finding finding = finding_at(launch(), wording.kind, stop.place, stop.lanes);
  finding.message = std::move(wording.message);
  finding.nudge = std::move(wording.nudge);
  if (finding.kind == FindingKind::kTimeout) {
    finding.notes = {fmt::format("stopped in {}; the limit is {} steps", who(finding),
                                 launch().request.instruction_limit),
                     fmt::format("{} of {} had finished", stop.blocks_finished,
                                 support::counted(launch().request.grid.volume(), "block"))};
  } else {
    finding.notes = {"first by " + who(finding)};
  }
  report(Stage::kStop, std::move(finding));
}

}  // namespace warpschool::checks
