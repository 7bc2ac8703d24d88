#include "simulator/checks/access_shape.h"

#include <algorithm>

#include "simulator/machine/loaded_module.h"

namespace warpschool::checks {
namespace {

constexpr ptrdiff_t kReach = 8;  // Instructions.

int64_t stride_of(const machine::MemoryAccess& access) {
  const unsigned lead = machine::first_lane(access.lanes);
  const auto step_to = [&](unsigned lane) {
    return static_cast<int64_t>(access.addresses[lane] - access.addresses[lane - 1]);
  };
  if (lead + 1 < machine::kWarpSize && machine::has_lane(access.lanes, lead + 1))
    return step_to(lead + 1);
  // The other lanes' addresses may be stale, but then they are hardly in step.
  if (lead == 0) return 0;
  return step_to(lead) == step_to(lead == 1 ? 2 : lead - 1) ? step_to(lead) : 0;
}

const ptx::Operand* address_in(const ptx::Instruction& instruction) {
  const auto found =
      std::ranges::find(instruction.operands, ptx::Operand::Kind::kAddress, &ptx::Operand::kind);
  return found == instruction.operands.end() || found->elements.empty() ? nullptr : &*found;
}

bool are_one_expression(const ptx::Module& module, const ptx::Instruction& first,
                        const ptx::Instruction& second) {
  if (first.opcode != second.opcode || !first.location || !second.location) return false;
  const ptx::Location& here = module.locations[*first.location];
  const ptx::Location& there = module.locations[*second.location];
  const ptx::Operand* const address = address_in(second);
  return here.file == there.file && here.line == there.line && here.column == there.column &&
         address != nullptr && address->elements[0].kind == ptx::Operand::Kind::kReg &&
         address->elements[0].index == address_in(first)->elements[0].index;
}

uint32_t width_of(const ptx::Instruction& instruction) {
  const std::vector<ptx::Type> types = instruction.types();
  const uint32_t count = instruction.has("v4") ? 4 : instruction.has("v2") ? 2 : 1;
  return types.empty() ? 0 : count * ptx::size_of(types.back());
}

}  // namespace

AccessShape::AccessShape(const machine::LaunchContext& launch, const machine::MemoryAccess& access)
    : stride(stride_of(access)), extent(access.style.width), widest(access.style.width) {
  const ptx::Instruction& own = *access.place.instruction->source;
  if ((own.opcode != "ld" && own.opcode != "st") || address_in(own) == nullptr) return;
  const std::vector<machine::Instruction>& code = launch.program.instructions;
  const ptrdiff_t pc = access.place.instruction - code.data();
  int64_t begin = address_in(own)->value;
  int64_t end = begin + extent;
  int64_t moved = 0;
  for (ptrdiff_t at = std::max<ptrdiff_t>(pc - kReach, 0);
       at < std::min(pc + kReach, std::ssize(code)); ++at) {
    const ptx::Instruction& other = *code[at].source;
    if (!are_one_expression(launch.program.module->code(), own, other)) continue;
    begin = std::min(begin, address_in(other)->value);
    end = std::max(end, address_in(other)->value + width_of(other));
    moved += width_of(other);
    widest = std::max(widest, width_of(other));
  }
  if (moved == end - begin) extent = moved;
}

Phrase overlap_nudge(const AccessShape& shape) {
  return say<"access_shape.overlap(extent, stride, is_split)">(shape.extent, shape.stride,
                                                               shape.extent > shape.widest);
}

}  // namespace warpschool::checks
