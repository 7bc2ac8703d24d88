#include "simulator/checks/alignment_check.h"

#include "results/say.h"
#include "simulator/checks/access_shape.h"
#include "simulator/checks/buffer.h"

namespace warpschool::checks {
namespace {

Phrase nudge_for(const machine::MemoryAccess& access, const Buffer& buffer,
                 const AccessShape& shape) {
  const uint32_t width = access.style.width;
  if (access.place.instruction->source->opcode == "wmma") {
    return say<"misaligned.wmma">();
  }
  if (access.style.traffic == machine::Traffic::kBulk) return say<"misaligned.bulk">();
  if (shape.overlaps(buffer.element_size)) return overlap_nudge(shape);
  if (buffer.base % width != 0) {
    return say<"misaligned.buffer(excess, width)">(buffer.base % width, width);
  }
  if (width > buffer.element_size && buffer.element_size > 1) {
    return say<"misaligned.cast(elements)">(width / buffer.element_size);
  }
  return say<"misaligned.layout(width)">(width);
}

Finding explain(const machine::LaunchContext& launch, const machine::MemoryAccess& access) {
  const Buffer buffer = describe(launch, access.region, access.style);
  const machine::Address address = access.addresses[machine::first_lane(access.lanes)];
  const uint32_t width = access.style.width;
  Finding finding = finding_about(launch, FindingKind::kMisaligned, access, buffer);
  finding.message = say<"misaligned(width, access, buffer)">(width, access.style.kind, buffer);
  finding.notes = {first_occurrence(launch, finding, buffer),
                   say<"misaligned.by(excess, width)">(address % width, width)};
  finding.nudge = nudge_for(access, buffer, AccessShape(launch, access));
  return finding;
}

}  // namespace

machine::LaneMask misaligned_lanes(const machine::MemoryAccess& access, machine::Fault fault) {
  if (fault == machine::Fault::kMisaligned) return access.lanes;
  if (fault != machine::Fault::kOutOfBounds || access.region.base == 0 ||
      access.style.traffic == machine::Traffic::kBulk) {
    return 0;
  }
  return machine::lanes_where(access.lanes, [&](unsigned lane) {
    return access.addresses[lane] % access.style.width != 0;
  });
}

void AlignmentCheck::on_fault(const machine::MemoryAccess& access, machine::Fault fault) {
  machine::MemoryAccess part = access;
  part.lanes = misaligned_lanes(access, fault);
  if (part.lanes == 0) return;
  findings_.add(part.place.site, part.place, part.lanes,
                [&] { return timed(explain(launch(), part)); });
}

void AlignmentCheck::on_launch_end(std::span<const machine::Tally> /*tallies*/) {
  report(Stage::kBadAddress, findings_.take());
}

}  // namespace warpschool::checks
