#include "simulator/machine/isa/decoder.h"

#include <algorithm>

namespace warpschool::machine::isa {
namespace {

using Kind = ptx::Operand::Kind;

bool fits(const ptx::Operand& operand, Storage storage, bool is_destination) {
  if (operand.kind == Kind::kReg) {
    return storage_of(operand.type) == storage && operand.type != Type::b128 && !operand.negated &&
           operand.name.empty();
  }
  if (is_destination) return operand.kind == Kind::kSink;
  if (operand.kind == Kind::kSpecial || operand.kind == Kind::kSymbol)
    return (storage == Storage::kMask) == (operand.name == "%is_explicit_cluster");
  return operand.is_immediate();
}

ptx::Operand as_bits(const ptx::Operand& immediate, Storage storage) {
  const Type type = storage == Storage::kMask      ? Type::pred
                    : storage == Storage::kLanes64 ? Type::f64
                                                   : Type::b32;
  return {.kind = Kind::kInteger, .value = static_cast<s64>(immediate.bits_as(type))};
}

}  // namespace

u32 flops_of(std::string_view opcode) {
  if (opcode == "fma" || opcode == "mad") return 2;
  const bool is_free = opcode == "neg" || opcode == "abs" || opcode == "copysign" ||
                       opcode == "min" || opcode == "max";
  return is_free ? 0 : 1;
}

Decoder::Decoder(const ptx::Instruction& instruction)
    : instruction_(instruction), types_(instruction.types()), operands_(instruction.operands) {
  start(instruction);
}

void Decoder::bind(const Form& form) {
  if (form.function == nullptr || operands_.size() != form.source_count + 1U) {
    return;
  }
  operation_.function = form.function;
  add_destination(operands_[0], form.result);
  for (unsigned i = 0; i < form.source_count; ++i) add_source(operands_[i + 1], form.sources[i]);
}

void Decoder::add_destination(const ptx::Operand& operand, Storage storage) {
  operands_fit_ = operands_fit_ && fits(operand, storage, true);
  operation_.destinations.push_back({operand, storage});
}

void Decoder::add_destinations(const ptx::Operand& group, Storage storage) {
  for (const ptx::Operand& element : group.elements) add_destination(element, storage);
}

void Decoder::add_source(const ptx::Operand& operand, Storage storage) {
  operands_fit_ = operands_fit_ && fits(operand, storage, false);
  operation_.sources.push_back(
      {operand.is_immediate() ? as_bits(operand, storage) : operand, storage});
}

void Decoder::add_sources(const ptx::Operand& group, Storage storage) {
  for (const ptx::Operand& element : group.elements) add_source(element, storage);
}

std::optional<Operation> Decoder::finish() && {
  if (operation_.function == nullptr || !operands_fit_ || !all_taken() ||
      operation_.destinations.size() + operation_.sources.size() > kMaxOperands) {
    return std::nullopt;
  }
  return std::move(operation_);
}

}  // namespace warpschool::machine::isa
