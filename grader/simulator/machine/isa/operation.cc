#include "simulator/machine/isa/operation.h"

#include <algorithm>

#include "simulator/machine/isa/decoder.h"
#include "simulator/machine/isa/packed_integer.h"

namespace warpschool::machine::isa {
namespace {

using Family = void (*)(Decoder&);

Family family_of(const ptx::Instruction& instruction, Type type) {
  const auto is_any = [&](std::initializer_list<std::string_view> opcodes) {
    return std::ranges::find(opcodes, instruction.opcode) != opcodes.end();
  };
  if (is_any({"mov", "selp", "slct"})) return decode_move;
  if (is_any({"cvt"})) return decode_conversion;
  if (is_any({"setp", "set", "testp"})) return decode_comparison;
  if (is_any({"and", "or", "xor", "not", "cnot", "lop3", "shl", "shr", "shf"})) return decode_logic;
  if (is_any({"popc", "clz", "brev", "bfind", "bfe", "bfi", "fns", "bmsk", "szext", "prmt"})) {
    return decode_bits;
  }
  if (is_any({"mma", "wmma", "movmatrix"})) return decode_matrix;
  if (is_any({"addc", "subc", "madc"}) || instruction.has("cc")) return decode_carry;
  if (instruction.opcode.starts_with('v')) return decode_video;
  if (type == Type::f32 || type == Type::f64) {
    return instruction.has("approx") || instruction.has("full") ? decode_approximation
                                                                : decode_float;
  }
  return ptx::is_float(type) ? decode_half : decode_integer;
}

}  // namespace

std::optional<Operation> decode_operation(const ptx::Instruction& instruction) {
  Decoder decoder(instruction);
  if (is_packed_integer(instruction)) {
    decode_packed_integer(decoder);
  } else if (decoder.type() != Type::b128) {
    family_of(instruction, decoder.type())(decoder);
  }
  return std::move(decoder).finish();
}

}  // namespace warpschool::machine::isa
