#pragma once

#include "simulator/checks/provenance/record.h"
#include "simulator/machine/program.h"

namespace warpschool::provenance {

// How values pass through an instruction.
struct Rule {
  enum class Kind : uint8_t {
    kCompute,  // Each lane's results come from all its sources.
    kCompare,
    kMove,
    kMoveBytes,  // A shift, a mask or the like, which often only packs and unpacks.
    kSelect,
    kShuffle,
    kMultiplyMatrices,
    kAcrossLanes,  // A vote or the like, which is not followed.
    kLoad,
    kLoadMatrices,
    kStore,
    kAtomic,
    kAsyncCopy,
    kBookkeeping,  // Its accesses, if any, move no data.
    kUnfollowed,
  };

  Kind kind = Kind::kCompute;
  Operation operation = Operation::kOther;
  ptx::Type result_type = ptx::Type::b32;
  ptx::Type source_type = ptx::Type::b32;
  Line line;
};

Rule rule_of(const machine::Program& program, const machine::Instruction& instruction);

}  // namespace warpschool::provenance
