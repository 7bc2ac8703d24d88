#include "simulator/machine/instructions/screening.h"

#include <algorithm>
#include <utility>

namespace warpschool::machine {
namespace {

using ptx::Operand;
using Code = std::span<const ptx::Instruction>;

constexpr size_t kScreeningReach = 48;  // From the load to the atomic, in unoptimised code.
constexpr int kScreeningDepth = 14;

bool mentions(const Operand& operand, const Operand& reg) {
  return (operand.kind == Operand::Kind::kReg && operand.index == reg.index) ||
         std::ranges::any_of(operand.elements, [&](auto& part) { return mentions(part, reg); });
}

// Whether the result of the first instruction is compared; with `only`, and used for nothing else.
bool is_compared(Code code, bool only, int depth = kScreeningDepth) {
  bool compared = false;
  for (size_t at = 1; at < code.size() && depth > 0; ++at) {
    const auto& operands = code[at].operands;
    const auto reads = [&](const Operand& each) { return mentions(each, code[0].operands[0]); };
    if (operands.empty() || std::none_of(operands.begin() + 1, operands.end(), reads)) continue;
    const std::string& opcode = code[at].opcode;
    const bool passes_on = opcode == "mov" || opcode == "cvt" || opcode == "and";
    if (opcode == "setp" || (passes_on && is_compared(code.subspan(at), only, depth - 1))) {
      compared = true;
    } else if (only) {
      return false;
    }
  }
  return compared;
}

// An operand, seen through moves and added constants. `before` ends with what computed it.
struct Value {
  Value(Code earlier, const Operand& given) : before(earlier), operand(&given) {
    for (;;) {
      offset += operand->value;
      if (operand->kind == Operand::Kind::kAddress && !operand->elements.empty()) {
        operand = operand->elements.data();
      }
      if (operand->kind != Operand::Kind::kReg) before = {};
      while (!before.empty() && !sets(before.back())) before = before.first(before.size() - 1);
      if (before.empty()) return;
      const ptx::Instruction& last = before.back();
      const bool adds = last.opcode == "add" && last.operands.back().is_immediate();
      if (!adds && last.opcode != "mov" && last.opcode != "cvta") return;
      if (adds) offset += last.operands.back().value;
      operand = &last.operands[1];
      before = before.first(before.size() - 1);
    }
  }

  bool sets(const ptx::Instruction& each) const {
    return each.operands.size() > 1 && each.operands[0].kind != Operand::Kind::kAddress &&
           mentions(each.operands[0], *operand);
  }

  bool equals(const Value& other, int depth = kScreeningDepth) const {
    if (offset != other.offset || before.empty() != other.before.empty()) return false;
    if (before.size() == other.before.size()) {
      return operand->kind == other.operand->kind && operand->index == other.operand->index &&
             operand->symbol == other.operand->symbol && operand->name == other.operand->name;
    }
    const auto same = [&](const Operand& a, const Operand& b) {
      return Value(before.first(before.size() - 1), a)
          .equals(Value(other.before.first(other.before.size() - 1), b), depth - 1);
    };
    const auto& a = before.back().operands;
    const auto& b = other.before.back().operands;
    return depth > 0 && before.back().text == other.before.back().text &&
           std::equal(a.begin() + 1, a.end(), b.begin() + 1, b.end(), same);
  }

  Code before;
  const Operand* operand;
  uint64_t offset = 0;
};

}  // namespace

// With -G an atomic is a call: a store of its address as the first argument, and later a load.
bool screens_an_atomic(const Decoder& decoder) {
  const Code code = decoder.function().instructions;
  const auto load = static_cast<size_t>(&decoder.instruction() - code.data());
  size_t addressed = load;
  for (size_t at = load + 1; at + 1 < std::min(code.size(), load + kScreeningReach); ++at) {
    const ptx::Instruction& next = code[at];
    if (next.opcode == "bar" || next.opcode == "barrier") break;
    if (next.operands.size() < 2) continue;
    const bool calls = next.opcode == "call" && next.operands.size() > 2 &&
                       next.operands[1].symbol.kind == ptx::Symbol::Kind::kFunction;
    if (next.opcode == "atom" || (next.text.starts_with("st.param") && addressed == load)) {
      addressed = at;
    }
    if (!calls && next.opcode != "atom") continue;
    const std::string& name =
        calls ? decoder.module().code().functions[next.operands[1].symbol.index].name : next.text;
    const auto is = [&](const char* part) { return name.find(part) != std::string::npos; };
    const size_t address = std::exchange(addressed, load);
    if (address != load && is("atom") &&
        Value(code.first(load), code[load].operands[1])
            .equals(Value(code.first(address), code[address].operands[1]))) {
      return is_compared(code.subspan(load), true) &&
             (is(".min") || is(".max") || is("atomicMin") || is("atomicMax") ||
              (!code[at + calls].operands.empty() && is_compared(code.subspan(at + calls), false)));
    }
  }
  return false;
}

bool may_decide(const Program& program, const Instruction& instruction) {
  if (instruction.site == kNoSite) return true;
  const auto pc = static_cast<uint32_t>(&instruction - program.instructions.data());
  const Routine& routine =
      *(std::ranges::upper_bound(program.routines, pc, {}, &Routine::entry) - 1);
  return instruction.source->opcode != "red" &&
         is_compared(Code(routine.source->instructions).subspan(pc - routine.entry), false);
}

}  // namespace warpschool::machine
