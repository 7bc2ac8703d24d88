#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "simulator/machine/isa/lanes.h"
#include "simulator/ptx/module.h"

// The instructions that only turn register values into register values.
namespace warpschool::machine::isa {

/// One scalar operand. Vectors and `a|b` are flattened, and a carry flag appears as the register
/// ptx::kCarryRegister.
struct OperandUse {
  /// A destination is a reg or a sink (bind scratch space). A source is a reg, a special, a symbol,
  /// or an integer whose `value` already holds the right bits (give it to every lane; for a mask,
  /// 0 or kAllLanes). The operation itself applies `negated` and selectors.
  ptx::Operand operand;
  /// What the pointer must point to. For a reg it always equals storage_of(operand.type).
  Storage storage = Storage::kLanes32;
};

/// How results depend on sources, for those who track undefined values.
enum class Dataflow : std::uint8_t {
  kLanewise,    // each destination of a lane depends on every source of that lane
  kCopy,        // mov: destination i is source i
  kSelect,      // selp: source 0 where the mask in source 2 is set, else source 1
  kPack,        // mov d, {a, b...}: the sources are equal parts of d, lowest first
  kUnpack,      // mov {a, b...}, s: the destinations are equal parts of s, lowest first
  kCollective,  // mma, wmma.mma, movmatrix: reads all 32 lanes, which must arrive together
};

/// `operands` has one pointer for each destination, then one for each source; they may alias, and
/// need only their natural alignment. Only `active` lanes are written. Any bits are safe as input.
using LaneFunction = void (*)(void* const* operands, LaneMask active, std::uint64_t mode);

struct Operation {
  LaneFunction function = nullptr;
  std::uint64_t mode = 0;  // decoded modifiers: pass it to `function`
  std::vector<OperandUse> destinations;
  std::vector<OperandUse> sources;
  Dataflow dataflow = Dataflow::kLanewise;
  std::uint32_t flops_per_lane = 0;
};

/// No operation has more destinations and sources together.
inline constexpr unsigned kMaxOperands = 40;

/// Nothing if the instruction is not of this kind (memory, control, cvta, shuffles, votes...), is
/// unknown, or has the wrong operands. The guard is the caller's: fold it into `active`.
std::optional<Operation> decode_operation(const ptx::Instruction& instruction);

}  // namespace warpschool::machine::isa
