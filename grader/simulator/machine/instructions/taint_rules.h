#pragma once

#include <span>

#include "simulator/machine/isa/operation.h"
#include "simulator/machine/warp.h"

// How undefinedness passes through arithmetic. Where only some bits of a result are undefined, it
// counts as defined: correct programs pack members together with padding. A word that was loaded
// with some bytes undefined stays so for as long as it is used whole.
namespace warpschool::machine {

enum class TaintRule : uint8_t {
  kCompute,
  kMoveBits,  // Copies, shifts and the like: padding stays padding.
  kMerge,     // Undefined only if its first two sources both are.
  kPack,      // Undefined only if all its sources are.
  kCopyEach,
  kSelect,
  kAnd,       // A defined zero decides the result.
  kMultiply,  // Likewise.
  kOr,        // Of predicates: a defined true decides it.
  kMatrix,
};

TaintRule taint_rule_of(const ptx::Instruction& instruction, isa::Dataflow dataflow);

// Call it before the operation, which may overwrite its sources.
void propagate_taint(Warp& warp, TaintRule rule, std::span<const Slot> destinations,
                     std::span<const Slot> sources, LaneMask lanes);

}  // namespace warpschool::machine
