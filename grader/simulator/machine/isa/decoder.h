#pragma once

#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "simulator/machine/isa/lanewise.h"
#include "simulator/machine/isa/modifiers.h"
#include "simulator/machine/isa/operation.h"
#include "simulator/ptx/module.h"

namespace warpschool::machine::isa {

using ptx::Type;

/// Builds the operation for one instruction. A family takes its modifiers and binds the operands.
class Decoder : public Modifiers {
 public:
  explicit Decoder(const ptx::Instruction& instruction);

  const ptx::Instruction& instruction() const { return instruction_; }
  std::string_view opcode() const { return instruction_.opcode; }
  bool is(std::string_view name) const { return opcode() == name; }

  /// The first type modifier, and all of them. These count as taken.
  Type type() const { return types_.empty() ? Type::b128 : types_[0]; }
  const std::vector<Type>& types() const { return types_; }

  /// The instruction's operands, for a family to apply and clear `negated` or a selector.
  std::vector<ptx::Operand>& operands() { return operands_; }

  /// The usual shape: one destination, then scalar sources. A null form binds nothing.
  void bind(const Form& form);
  template <class Mode>
  void bind(const Form& form, const Mode& mode) {
    bind(form);
    operation_.mode = pack_mode(mode);
  }

  /// For other shapes: one scalar operand, or each element of a vector or a pair.
  void add_destination(const ptx::Operand& operand, Storage storage);
  void add_destinations(const ptx::Operand& group, Storage storage);
  void add_source(const ptx::Operand& operand, Storage storage);
  void add_sources(const ptx::Operand& group, Storage storage);
  Operation& operation() { return operation_; }

  std::optional<Operation> finish() &&;

 private:
  const ptx::Instruction& instruction_;
  std::vector<Type> types_;
  std::vector<ptx::Operand> operands_;
  Operation operation_;
  bool operands_fit_ = true;
};

/// Whether the operand was negated; it no longer is.
inline bool take_negation(ptx::Operand& operand) { return std::exchange(operand.negated, false); }

/// Two for a multiply-add, none for a sign or a choice, and one for other float arithmetic.
u32 flops_of(std::string_view opcode);

// The families. Each leaves the operation without a function if it does not know the instruction.
void decode_approximation(Decoder& decoder);
void decode_bits(Decoder& decoder);
void decode_carry(Decoder& decoder);
void decode_comparison(Decoder& decoder);
void decode_conversion(Decoder& decoder);
void decode_float(Decoder& decoder);
void decode_half(Decoder& decoder);
void decode_integer(Decoder& decoder);
void decode_logic(Decoder& decoder);
void decode_matrix(Decoder& decoder);
void decode_move(Decoder& decoder);
void decode_video(Decoder& decoder);

}  // namespace warpschool::machine::isa
