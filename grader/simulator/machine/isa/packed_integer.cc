#include "simulator/machine/isa/packed_integer.h"

#include "simulator/machine/isa/integer.h"

namespace warpschool::machine::isa {
namespace {

struct FieldMode {
  enum class Kind : u8 { kAdd, kMin, kMax };

  Kind kind;
  u8 width;  // Of a field.
  bool is_signed;
  bool relu;
};

u32 combine_fields(FieldMode mode, u32 a, u32 b) {
  u64 result = 0;
  for (unsigned shift = 0; shift < bits_in<u32>; shift += mode.width) {
    const s64 x = extend(a >> shift, mode.width, mode.is_signed);
    const s64 y = extend(b >> shift, mode.width, mode.is_signed);
    s64 field = x + y;
    if (mode.kind == FieldMode::Kind::kMin) field = std::min(x, y);
    if (mode.kind == FieldMode::Kind::kMax) field = std::max(x, y);
    if (mode.relu) field = std::max<s64>(field, 0);
    result |= (static_cast<u64>(field) & low_bits(mode.width)) << shift;
  }
  return static_cast<u32>(result);
}

}  // namespace

bool is_packed_integer(const ptx::Instruction& instruction) {
  return instruction.has("s16x2") || instruction.has("u16x2") ||
         (instruction.has("relu") && instruction.types() == std::vector{Type::s32});
}

void decode_packed_integer(Decoder& decoder) {
  if (!decoder.is("add") && !decoder.is("min") && !decoder.is("max")) return;
  const auto pair = decoder.take_one_of({"u16x2", "s16x2"});
  const FieldMode::Kind kind = decoder.is("add")   ? FieldMode::Kind::kAdd
                               : decoder.is("min") ? FieldMode::Kind::kMin
                                                   : FieldMode::Kind::kMax;
  decoder.bind(per_lane<combine_fields>(),
               FieldMode{kind, pair ? u8{16} : u8{32}, pair != 0U, decoder.take("relu")});
}

}  // namespace warpschool::machine::isa
