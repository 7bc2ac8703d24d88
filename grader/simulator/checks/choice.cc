#include "simulator/checks/choice.h"

#include <algorithm>
#include <map>

#include "simulator/checks/provenance/rule.h"
#include "simulator/machine/flow_order.h"
#include "simulator/machine/loaded_module.h"

namespace warpschool::checks {
namespace {

constexpr int kDeepestCall = 8;

bool has_symbol(const ptx::Operand& operand, ptx::Symbol::Kind kind) {
  return (operand.kind == ptx::Operand::Kind::kSymbol && operand.symbol.kind == kind) ||
         std::ranges::any_of(operand.elements,
                             [&](const auto& part) { return has_symbol(part, kind); });
}

// Null for a call through a pointer, or of something built in.
const machine::Routine* callee_of(const machine::Program& program, const ptx::Instruction& call) {
  for (const ptx::Operand& operand : call.operands) {
    if (operand.kind != ptx::Operand::Kind::kSymbol ||
        operand.symbol.kind != ptx::Symbol::Kind::kFunction) {
      continue;
    }
    const ptx::Function& function = program.module->code().functions[operand.symbol.index];
    const auto found = std::ranges::find(program.routines, &function, &machine::Routine::source);
    if (function.is_defined && found != program.routines.end()) return &*found;
  }
  return nullptr;
}

// `depth` counts the calls from the branch's own function, whose result outlives the choice.
bool only_computes(const machine::Program& program, uint32_t pc, int depth) {
  const machine::Instruction& instruction = program.instructions[pc];
  const ptx::Instruction& source = *instruction.source;
  if (source.opcode == "bra") return true;
  if (source.opcode == "ret") return depth > 0;
  if (source.opcode == "call") {
    const machine::Routine* callee = depth < kDeepestCall ? callee_of(program, source) : nullptr;
    if (callee == nullptr) return false;
    for (uint32_t at = 0; at < callee->source->instructions.size(); ++at) {
      if (!only_computes(program, callee->entry + at, depth + 1)) return false;
    }
    return true;
  }
  using enum provenance::Rule::Kind;
  const provenance::Rule::Kind kind = provenance::rule_of(program, instruction).kind;
  if (kind == kLoad || kind == kStore) {
    return source.has("param") &&
           (depth > 0 || !has_symbol(source.operands.front(), ptx::Symbol::Kind::kResult));
  }
  return !program.operands[pc].results.empty() &&
         (kind == kCompute || kind == kCompare || kind == kMove || kind == kMoveBytes ||
          kind == kSelect);
}

}  // namespace

std::optional<Choice> choice_at(const machine::Program& program, uint32_t pc) {
  if (program.instructions[pc].source->opcode != "bra") return std::nullopt;
  const auto routine = std::ranges::find_if(program.routines, [&](const machine::Routine& each) {
    return pc - each.entry < each.source->instructions.size();
  });
  const machine::Graph successors = machine::successors_in(*routine->source);

  // By rank, so that a place is left only when all the ways that lead to it have come.
  std::map<uint32_t, uint32_t> reached{{program.instructions[pc].rank, pc}};
  Choice choice;
  do {
    const auto [rank, at] = *reached.begin();
    reached.erase(reached.begin());
    if (!only_computes(program, at, 0)) return std::nullopt;
    std::ranges::copy(program.operands[at].results, std::back_inserter(choice.results));
    for (const uint32_t index : successors[at - routine->entry]) {
      const uint32_t next = routine->entry + index;
      if (program.instructions[next].rank <= rank) return std::nullopt;
      reached[program.instructions[next].rank] = next;
    }
  } while (reached.size() > 1);
  choice.join = reached.begin()->second;
  return choice;
}

}  // namespace warpschool::checks
