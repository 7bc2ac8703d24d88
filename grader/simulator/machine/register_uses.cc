#include "simulator/machine/register_uses.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace warpschool::machine {
namespace {

using ptx::Operand;

// These set all of their first operand, and do not read it.
bool sets_first_operand(const ptx::Instruction& instruction) {
  constexpr auto kOpcodes = std::to_array<std::string_view>(
      {"abs", "add", "and", "cvt", "cvta", "div", "ex2",  "fma", "ld",  "mad", "max",  "min",
       "mov", "mul", "neg", "not", "or",   "rcp", "selp", "shl", "shr", "sub", "sqrt", "xor"});
  return !instruction.guard && std::ranges::find(kOpcodes, instruction.opcode) != kOpcodes.end();
}

void note(std::vector<RegisterUses>& all, const Operand& operand, uint32_t at, bool sets,
          bool must_last) {
  for (const Operand& element : operand.elements) {
    note(all, element, at, sets && operand.kind == Operand::Kind::kVector, must_last);
  }
  if (operand.kind != Operand::Kind::kReg) return;
  RegisterUses& uses = all[operand.index];
  if (uses.count++ == 0) {
    uses.first = at;
    uses.is_temporary = sets && operand.type != ptx::Type::pred;
  } else if (uses.first == at) {
    uses.is_temporary = false;
  }
  uses.last = at;
  if (must_last) uses.is_temporary = false;
}

}  // namespace

std::vector<RegisterUses> register_uses_of(const ptx::Function& function) {
  std::vector<RegisterUses> all(function.registers.size());
  for (uint32_t at = 0; at < function.instructions.size(); ++at) {
    const ptx::Instruction& instruction = function.instructions[at];
    // What a loop compares is looked at afterwards: see loop_watch.h.
    const bool must_last = instruction.opcode == "setp";
    bool sets = sets_first_operand(instruction);
    for (const Operand& operand : instruction.operands) {
      note(all, operand, at, std::exchange(sets, false), must_last);
    }
  }
  std::vector<uint32_t> labels_so_far(function.instructions.size() + 1);
  for (const ptx::Label& label : function.labels) ++labels_so_far[label.instruction];
  std::partial_sum(labels_so_far.begin(), labels_so_far.end(), labels_so_far.begin());
  for (RegisterUses& uses : all) {
    if (labels_so_far[uses.first] != labels_so_far[uses.last]) uses.is_temporary = false;
  }
  return all;
}

}  // namespace warpschool::machine
