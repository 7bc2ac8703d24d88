#include "simulator/checks/pointer_check.h"

#include <fmt/format.h>

#include "simulator/checks/buffer.h"

namespace warpschool::checks {
namespace {

using machine::Fault;

// The number, from 1, of the argument that the address was most likely computed from.
std::optional<size_t> argument_behind(const machine::LaunchRequest& request,
                                      machine::Address address) {
  std::optional<size_t> best;
  uint64_t best_distance = uint64_t{1} << 30;
  const auto& parameters = request.kernel->parameters;
  for (size_t index = 0; index < parameters.size(); ++index) {
    const auto value = pointer_argument(request, index);
    if (value && (*value == 0 || *value > machine::kWindowSize) &&
        address - *value < best_distance) {
      best = index + 1;
      best_distance = address - *value;
    }
  }
  return best;
}

void explain_stray_pointer(const machine::LaunchContext& launch,
                           const machine::MemoryAccess& access, Fault fault, Finding& finding) {
  const machine::Address address = access.addresses[machine::first_lane(access.lanes)];
  const auto argument = argument_behind(launch.request, address);
  const bool is_null = fault == Fault::kNull;
  finding.message = verb_of(access.style.kind) +
                    (is_null ? " through a null pointer" : " through a pointer to host memory");
  if (argument) {
    finding.buffer = fmt::format("argument {} of {}", *argument, finding.kernel);
    finding.notes.push_back("the pointer is " + finding.buffer);
  }
  if (is_null) {
    finding.nudge = "Was this pointer ever allocated, and did the allocation succeed?";
  } else if (argument) {
    finding.nudge =
        "A kernel can reach only device, managed and pinned memory. Which pointer holds the "
        "device's copy?";
  } else {
    finding.nudge =
        "The address is in no device allocation. Copying a structure to the device does not copy "
        "what its pointers point to: where did this one come from?";
  }
}

Finding explain(const machine::LaunchContext& launch, const machine::MemoryAccess& access,
                Fault fault) {
  Finding finding = finding_at(launch, FindingKind::kInvalidPointer, access.place, access.lanes);
  finding.notes = {"first by " + who(finding)};
  if (fault == Fault::kNull || fault == Fault::kNotDeviceMemory) {
    explain_stray_pointer(launch, access, fault, finding);
    return finding;
  }
  if (fault == Fault::kNotFromMalloc) {
    finding.message = "free() of a pointer that malloc() did not give, or that is freed already";
    finding.nudge = "Exactly one thread may free what a kernel has allocated. Which one?";
    return finding;
  }
  const Buffer buffer = describe(launch, access.region, access.style);
  finding = finding_about(launch, FindingKind::kInvalidPointer, access, buffer);
  finding.notes = {first_occurrence(finding, buffer)};
  const std::string what = verb_of(access.style.kind, true) + " " + buffer.spoken();
  if (fault == Fault::kFreed) {
    finding.message = what + " after it was freed";
    finding.nudge = "Which is the last kernel that needs this buffer, and where is it freed?";
  } else if (access.region.space == machine::Space::kLocal) {
    finding.message = "atomic on a thread's own local variable";
    finding.nudge = "Atomics work on global and shared memory. Should this variable be shared?";
  } else {
    finding.message = what + ", which kernels can only read";
    finding.nudge = "Constant memory is written from the host, with cudaMemcpyToSymbol.";
  }
  return finding;
}

}  // namespace

void PointerCheck::on_fault(const machine::MemoryAccess& access, Fault fault) {
  if (fault == Fault::kOutOfBounds || fault == Fault::kMisaligned) return;
  findings_.add(access.place.site, access.place, access.lanes,
                [&] { return explain(launch(), access, fault); });
}

void PointerCheck::on_launch_end(std::span<const machine::Tally> /*tallies*/) {
  report(Stage::kBadAddress, findings_.take());
}

}  // namespace warpschool::checks
