#include "simulator/runtime/signals.h"

#include <fmt/format.h>

#include <csignal>

namespace warpschool::runtime {
namespace {

using results::Finding;
using results::FindingKind;

Finding crash(std::string message, std::string nudge = "") {
  return {.kind = FindingKind::kCrash, .message = std::move(message), .nudge = std::move(nudge)};
}

Finding explain_reserved(Context& context, Address address) {
  const machine::Allocation* buffer = context.device.memory().nearest(address);
  Finding finding{.kind = FindingKind::kInvalidPointer,
                  .message = "host code dereferences a device pointer",
                  .nudge = "Only kernels can do that. Copy the data with cudaMemcpy instead."};
  if (buffer == nullptr) return finding;
  finding.buffer = buffer->label.name;
  if (buffer->kind != machine::AllocationKind::kExternal) {
    finding.message =
        fmt::format("host code dereferences `{}`, which is device memory", buffer->label.name);
  } else if (buffer->freed) {
    finding.message = fmt::format("host code uses `{}` after it was freed", buffer->label.name);
    finding.nudge = "";
  } else {
    finding.kind = FindingKind::kOutOfBounds;
    finding.message = "host code reaches " + context.buffers.describe(address);
    finding.nudge = "";
  }
  return finding;
}

Finding explain_fault(Context& context, const protocol::Signal& signal) {
  if (signal.in_runtime != 0) {
    const std::string& call = context.call.name;
    return {.kind = FindingKind::kInvalidPointer,
            .message = is_reserved(signal.address)
                           ? fmt::format("{} needs a host pointer, and was given {}", call,
                                         context.buffers.describe(signal.address))
                           : fmt::format("{} ran into host memory that it may not use", call),
            .nudge = "Is each host pointer set, and its buffer as large as the call says?"};
  }
  if (is_reserved(signal.address)) return explain_reserved(context, signal.address);
  if (signal.stack_full != 0) {
    return crash("host code overflowed its stack",
                 "Look for endless recursion, or a large local array that could be a std::vector.");
  }
  return crash(signal.address < page_size()
                   ? "host code crashed on a null or invalid pointer"
                   : "host code crashed on memory that it may not use (segmentation fault)");
}

Finding explain_signal(Context& context, const protocol::Signal& signal) {
  switch (signal.number) {
    case 0:
      return crash("exit() ended the program before the function returned",
                   "Return from the function instead: its results are checked afterwards.");
    case SIGPROF:
      return {.kind = FindingKind::kTimeout,
              .message = "host code is still running at the end of its processor time",
              .nudge = "If this is a loop, what makes it end?"};
    case SIGSEGV:
      return explain_fault(context, signal);
    case SIGFPE:
      return crash("host code crashed on an integer division, by zero or out of range");
    case SIGABRT:
      return crash("host code aborted",
                   "A failed assert, an uncaught exception or a damaged heap does this. "
                   "The program's output says which.");
    case SIGBUS:
      return crash("host code crashed on memory that it may not use (bus error)");
    default:
      return crash("host code crashed on an illegal instruction",
                   "Does a function that should return a value end without one?");
  }
}

}  // namespace

bool forgive(Context& context, const protocol::Signal& signal) {
  if (signal.number != SIGSEGV || signal.in_runtime != 0) return false;
  const machine::Allocation* buffer = context.device.memory().nearest(signal.address);
  const std::optional<Hazard> hazard = context.in_flight.take(signal.address);
  if (!hazard || buffer == nullptr) {
    // Another thread has met the same hazard first.
    const Place place = context.buffers.place_of(signal.address);
    return context.buffers.find(signal.address) != nullptr &&
           (place == Place::kPinned || place == Place::kManaged);
  }
  const std::string& name = buffer->label.name;
  context.journal.add(HostFinding{
      .finding = {.kind = FindingKind::kRace,
                  .message = fmt::format("host code {} `{}` while {} may still be {} it",
                                         hazard->touch.writes() ? "uses" : "overwrites", name,
                                         hazard->work.name,
                                         hazard->touch.writes() ? "writing" : "reading"),
                  .buffer = name,
                  .nudge = "A launch or an Async call returns before its work is done. "
                           "Which call waits for it?"},
      .site = signal.stack,
      .other_site = hazard->work.site});
  return true;
}

HostFinding explain(Context& context, const protocol::Signal& signal) {
  return {explain_signal(context, signal), signal.stack};
}

}  // namespace warpschool::runtime
