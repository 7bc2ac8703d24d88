#include "simulator/checks/pointer_check.h"

#include <fmt/format.h>

#include <algorithm>

#include "results/say.h"
#include "simulator/checks/buffer.h"

namespace warpschool::checks {
namespace {

using machine::Fault;

// An address below this is taken for a null pointer with an index.
constexpr uint64_t kReachOfNull = uint64_t{1} << 30;

// The number, from 1, of the argument that the address was most likely computed from.
std::optional<size_t> argument_behind(const machine::LaunchRequest& request,
                                      machine::Address address) {
  std::optional<size_t> best;
  uint64_t best_distance = kReachOfNull;
  const auto& parameters = request.kernel->parameters;
  const bool is_typed =
      std::ranges::any_of(parameters, [](const auto& each) { return !each.pointee.empty(); });
  for (size_t index = 0; index < parameters.size(); ++index) {
    const auto value = pointer_argument(request, index);
    if (!value || address - *value > best_distance) continue;
    const bool is_pointer = !parameters[index].pointee.empty();
    if (!is_pointer && (is_typed || (*value != 0 && *value <= machine::kWindowSize))) continue;
    // Of two arguments that are equal, it may be either.
    best = address - *value < best_distance ? std::optional(index + 1) : std::nullopt;
    best_distance = address - *value;
  }
  return best;
}

void explain_stray_pointer(const machine::LaunchContext& launch,
                           const machine::MemoryAccess& access, Fault fault, Finding& finding) {
  const machine::Address address = access.addresses[machine::first_lane(access.lanes)];
  const auto argument = argument_behind(launch.request, address);
  const machine::Address pointer =
      argument ? pointer_argument(launch.request, *argument - 1).value_or(0) : address;
  const auto& is_host_memory = launch.request.is_host_memory;
  if (is_host_memory ? is_host_memory(pointer) : fault != Fault::kNull) {
    finding.message =
        say<"pointer.host(access, is_argument)">(access.style.kind, argument.has_value());
  } else if (argument ? pointer == 0 : address + kReachOfNull < 2 * kReachOfNull) {
    finding.message =
        say<"pointer.null(access, is_argument)">(access.style.kind, argument.has_value());
  } else {
    finding.message = say<"pointer.wild(access, pointer)">(access.style.kind, pointer);
  }
  if (!argument) return;
  finding.buffer = fmt::format("argument {} of {}", *argument, finding.kernel);
  finding.notes.push_back(say<"pointer.argument(number, kernel)">(*argument, finding.kernel));
}

Finding explain(const machine::LaunchContext& launch, const machine::MemoryAccess& access,
                Fault fault) {
  Finding finding = finding_at(launch, FindingKind::kInvalidPointer, access.place, access.lanes);
  finding.notes = {first_by(launch, finding)};
  if (fault == Fault::kNull || fault == Fault::kNotDeviceMemory) {
    explain_stray_pointer(launch, access, fault, finding);
    return finding;
  }
  if (fault == Fault::kNotFromMalloc) {
    finding.message = say<"pointer.not_from_malloc">();
    return finding;
  }
  const Buffer buffer = describe(launch, access.region, access.style);
  finding = finding_about(launch, FindingKind::kInvalidPointer, access, buffer);
  finding.notes = {first_occurrence(launch, finding, buffer)};
  if (fault == Fault::kFreed) {
    finding.message = say<"pointer.freed(access, buffer)">(access.style.kind, buffer);
  } else if (access.region.space == machine::Space::kLocal) {
    finding.message = say<"pointer.local_atomic">();
  } else {
    finding.message = say<"pointer.read_only(access, buffer)">(access.style.kind, buffer);
  }
  return finding;
}

}  // namespace

void PointerCheck::on_fault(const machine::MemoryAccess& access, Fault fault) {
  if (fault == Fault::kOutOfBounds || fault == Fault::kMisaligned) return;
  findings_.add(access.place.site, access.place, access.lanes,
                [&] { return timed(explain(launch(), access, fault)); });
}

void PointerCheck::on_launch_end(std::span<const machine::Tally> /*tallies*/) {
  report(Stage::kBadAddress, findings_.take());
}

}  // namespace warpschool::checks
