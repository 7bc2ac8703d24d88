#include "simulator/runtime/signals.h"

#include <csignal>

#include "results/say.h"

namespace warpschool::runtime {
namespace {

using results::Finding;
using results::FindingKind;

Finding crash(Phrase message) {
  return {.kind = FindingKind::kCrash, .message = std::move(message)};
}

Finding explain_reserved(Context& context, Address address) {
  const machine::Allocation* buffer = context.device.memory().nearest(address);
  Finding finding{.kind = FindingKind::kInvalidPointer, .message = say<"host.device_pointer">()};
  if (buffer == nullptr) return finding;
  finding.buffer = buffer->label.name;
  if (buffer->kind != machine::AllocationKind::kExternal) {
    finding.message = say<"host.device_buffer(buffer)">(buffer->label.name);
  } else if (buffer->freed) {
    finding.message = say<"host.freed(buffer)">(buffer->label.name);
  } else {
    finding.kind = FindingKind::kOutOfBounds;
    finding.message = say<"host.overrun(address)">(context.buffers.describe(address));
  }
  return finding;
}

Finding explain_fault(Context& context, const protocol::Signal& signal) {
  if (signal.in_runtime != 0) {
    const std::string& call = context.call.name;
    return {.kind = FindingKind::kInvalidPointer,
            .message = is_reserved(signal.address)
                           ? say<"host.needs_host_pointer(call, address)">(
                                 call, context.buffers.describe(signal.address))
                           : say<"host.bad_argument(call)">(call)};
  }
  if (is_reserved(signal.address)) return explain_reserved(context, signal.address);
  if (signal.stack_full != 0) {
    return crash(say<"host.stack_overflow">());
  }
  return crash(signal.address < page_size() ? say<"host.null">()
                                            : say<"host.segmentation_fault">());
}

Finding explain_signal(Context& context, const protocol::Signal& signal) {
  switch (signal.number) {
    case 0:
      return crash(say<"host.exit">());
    case SIGPROF:
      return {.kind = FindingKind::kTimeout, .message = say<"host.timeout">()};
    case SIGSEGV:
      return explain_fault(context, signal);
    case SIGFPE:
      return crash(say<"host.division">());
    case SIGABRT:
      return crash(say<"host.abort">());
    case SIGBUS:
      return crash(say<"host.bus_error">());
    default:
      return crash(say<"host.illegal_instruction">());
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
  Finding finding{.kind = FindingKind::kRace,
                  .message = say<"host.race(buffer, work, work_writes)">(name, hazard->work.name,
                                                                         hazard->touch.writes()),
                  .buffer = name};
  if (context.timeline.may_be_signalled(hazard->work.ticket)) {
    finding.severity = results::Severity::kWarning;
    finding.nudge = say<"host.callback_is_no_wait">();
  }
  context.journal.add(HostFinding{std::move(finding), signal.stack, hazard->work.site});
  return true;
}

HostFinding explain(Context& context, const protocol::Signal& signal) {
  return {explain_signal(context, signal), signal.stack};
}

}  // namespace warpschool::runtime
