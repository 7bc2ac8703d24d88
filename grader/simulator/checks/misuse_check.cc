#include "simulator/checks/misuse_check.h"

namespace warpschool::checks {
namespace {

using Kind = machine::Misuse::Kind;

std::pair<FindingKind, Phrase> explain(const machine::Misuse& misuse, int line) {
  switch (misuse.kind) {
    case Kind::kMapInWrongSpace:
      return {FindingKind::kInvalidPointer, say<"map.wrong_space">()};
    case Kind::kNoMap:
      return {FindingKind::kInvalidPointer, say<"map.none">()};
    case Kind::kWrongDimensions:
      return {FindingKind::kCrash, say<"map.dimensions(given, wanted)">(
                                       static_cast<uint64_t>(misuse.given), misuse.wanted)};
    case Kind::kMisalignedBox:
      return {FindingKind::kMisaligned, say<"box.misaligned(byte)">(misuse.given)};
    case Kind::kNegativeCorner:
      return {FindingKind::kOutOfBounds, say<"box.negative(coordinate)">(misuse.given)};
    case Kind::kOddSize:
      return {FindingKind::kMisaligned, say<"bulk.size(bytes)">(misuse.given)};
    case Kind::kNoSuchBlock:
      return {FindingKind::kInvalidPointer,
              say<"bulk.mask(mask, blocks)">(misuse.given, misuse.wanted)};
    case Kind::kRemoteBarrier:
      return {FindingKind::kInvalidPointer, say<"mbarrier.remote(rank)">(misuse.given)};
    case Kind::kBarrierApart:
      return {FindingKind::kInvalidPointer,
              say<"mbarrier.apart(barrier, destination)">(misuse.given, misuse.wanted)};
    case Kind::kCopyOutlivesBlock:
      return {FindingKind::kInvalidPointer, say<"bulk.outlives_block">()};
    case Kind::kReadInFlight:
      return {FindingKind::kRace, say<"wgmma.read_early(line)">(line)};
    case Kind::kOverwrittenInFlight:
      break;
  }
  return {FindingKind::kRace, say<"wgmma.overwritten(line)">(line)};
}

}  // namespace

void MisuseCheck::on_misuse(const machine::Place& place, machine::LaneMask lanes,
                            const machine::Misuse& misuse) {
  const bool warns = misuse.kind == Kind::kCopyOutlivesBlock || misuse.kind == Kind::kBarrierApart;
  (warns ? warnings_ : errors_).add(place.site, place, lanes, [&] {
    const machine::SourceLine& other = launch().program.sites[misuse.started_at];
    const auto [kind, message] = explain(misuse, other.line);
    Finding finding = finding_at(launch(), kind, place, lanes);
    if (warns) finding.severity = results::Severity::kWarning;
    finding.message = message;
    if (other.file == finding.file) finding.other_line = other.line;
    finding.notes = {first_by(launch(), finding)};
    return finding;
  });
}

void MisuseCheck::on_launch_end(std::span<const machine::Tally> /*tallies*/) {
  report(Stage::kBadAddress, errors_.take());
  report(Stage::kStop, warnings_.take());
}

}  // namespace warpschool::checks
