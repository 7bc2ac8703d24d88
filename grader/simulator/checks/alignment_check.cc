#include "simulator/checks/alignment_check.h"

#include <fmt/format.h>

#include "simulator/checks/buffer.h"

namespace warpschool::checks {
namespace {

std::string nudge_for(const machine::MemoryAccess& access, const Buffer& buffer) {
  const uint32_t width = access.style.width;
  if (access.place.instruction->source->opcode == "wmma") {
    return "Every row or column of a wmma tile must start on a 16-byte boundary. Do the pointer "
           "and the leading dimension both keep to that?";
  }
  if (buffer.base % width != 0) {
    return fmt::format(
        "The buffer itself starts {} past a multiple of {}. What should happen "
        "when a pointer is not aligned?",
        support::counted(buffer.base % width, "byte"), width);
  }
  if (width > buffer.element_size && buffer.element_size > 1) {
    return fmt::format(
        "A cast does not move the data: this access can start only at an index "
        "that is a multiple of {}. Is every offset and row length one?",
        width / buffer.element_size);
  }
  return fmt::format(
      "What comes before this value in the buffer, and is its size a multiple of "
      "{} bytes?",
      width);
}

Finding explain(const machine::LaunchContext& launch, const machine::MemoryAccess& access) {
  const Buffer buffer = describe(launch, access.region, access.style);
  const machine::Address address = access.addresses[machine::first_lane(access.lanes)];
  const uint32_t width = access.style.width;
  Finding finding = finding_about(launch, FindingKind::kMisaligned, access, buffer);
  finding.message = fmt::format("misaligned {}-byte {} {}", width, verb_of(access.style.kind, true),
                                buffer.spoken());
  finding.notes = {first_occurrence(finding, buffer),
                   fmt::format("the address is {} past a multiple of {}",
                               support::counted(address % width, "byte"), width)};
  finding.nudge = nudge_for(access, buffer);
  return finding;
}

}  // namespace

void AlignmentCheck::on_fault(const machine::MemoryAccess& access, machine::Fault fault) {
  if (fault != machine::Fault::kMisaligned) return;
  findings_.add(access.place.site, access.place, access.lanes,
                [&] { return explain(launch(), access); });
}

void AlignmentCheck::on_launch_end(std::span<const machine::Tally> /*tallies*/) {
  report(Stage::kBadAddress, findings_.take());
}

}  // namespace warpschool::checks
