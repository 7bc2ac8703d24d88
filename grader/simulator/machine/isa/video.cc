// The video instructions, on one, two or four fields of a register. vmad is not among them.
#include <cstdlib>

#include "simulator/machine/isa/decoder.h"
#include "simulator/machine/isa/integer.h"

namespace warpschool::machine::isa {
namespace {

enum class Step : u8 {
  kAdd,
  kSubtract,
  kAverage,
  kDistance,
  kMinimum,
  kMaximum,
  kShiftLeft,
  kShiftRight,
  kCompare
};

struct Arithmetic {
  Step step : 4;
  u8 outcomes : 3;  // of a comparison: less 1, equal 2, greater 4
  bool clamps_shift : 1;
  bool d_signed : 1;
  bool a_signed : 1;
  bool b_signed : 1;
  bool saturates : 1;
};

s64 compute(Arithmetic arithmetic, s64 a, s64 b) {
  const s64 shift = arithmetic.clamps_shift ? std::clamp<s64>(b, 0, 32) : b & 31;
  switch (arithmetic.step) {
    case Step::kAdd:
      return a + b;
    case Step::kSubtract:
      return a - b;
    case Step::kAverage:
      return (a + b + (a + b >= 0 ? 1 : 0)) >> 1;
    case Step::kDistance:
      return std::abs(a - b);
    case Step::kMinimum:
      return std::min(a, b);
    case Step::kMaximum:
      return std::max(a, b);
    case Step::kShiftLeft:
      return a << shift;
    case Step::kShiftRight:
      return a >> shift;
    case Step::kCompare:
      break;
  }
  return (arithmetic.outcomes >> (a < b ? 0 : a == b ? 1 : 2)) & 1;
}

struct Field {
  u8 shift : 5;
  u8 bytes : 3;

  unsigned width() const { return 8U * bytes; }
  s64 of(u64 word, bool is_signed) const { return extend(word >> shift, width(), is_signed); }
  u32 merge(s64 value, u32 word) const {
    const u64 mask = low_bits(width()) << shift;
    return static_cast<u32>((word & ~mask) | ((static_cast<u64>(value) << shift) & mask));
  }
};

struct ScalarMode {
  Arithmetic arithmetic;
  Field d, a, b;
  bool accumulates;
  Step accumulation;
};

u32 run_scalar(ScalarMode mode, u32 a, u32 b, u32 c) {
  const Arithmetic arithmetic = mode.arithmetic;
  s64 result =
      compute(arithmetic, mode.a.of(a, arithmetic.a_signed), mode.b.of(b, arithmetic.b_signed));
  if (arithmetic.saturates) result = saturate(result, mode.d.width(), arithmetic.d_signed);
  if (!mode.accumulates) return mode.d.merge(result, c);
  if (mode.accumulation == Step::kAdd) return static_cast<u32>(result) + c;
  const s64 other = extend(c, 32, arithmetic.d_signed);
  const bool is_less = arithmetic.d_signed ? result < other : static_cast<u64>(result) < c;
  return static_cast<u32>(is_less == (mode.accumulation == Step::kMinimum) ? result : other);
}

struct SimdMode {
  Arithmetic arithmetic;
  u16 a_fields;  // a digit of four bits for each result, counting the fields of a and then of b
  u16 b_fields;
  u8 written;
  bool accumulates;
};

template <unsigned Count>
u32 run_simd(SimdMode mode, u32 a, u32 b, u32 c) {
  constexpr unsigned width = 32 / Count;
  const Arithmetic arithmetic = mode.arithmetic;
  const u64 both = (u64{b} << 32) | a;
  for (unsigned i = 0; i < Count; ++i) {
    if (((mode.written >> i) & 1) == 0) continue;
    const auto pick = [&](unsigned fields, bool is_signed) {
      return extend(both >> (((fields >> (4 * i)) & 7) * width), width, is_signed);
    };
    s64 result = compute(arithmetic, pick(mode.a_fields, arithmetic.a_signed),
                         pick(mode.b_fields, arithmetic.b_signed));
    if (arithmetic.saturates) result = saturate(result, width, arithmetic.d_signed);
    const Field field{static_cast<u8>(i * width), width / 8};
    c = mode.accumulates ? c + static_cast<u32>(result) : field.merge(result, c);
  }
  return c;
}

// Reads ".b3210" as 0x3210. A selector that is not valid stays on the operand, which rejects it.
std::optional<u16> take_digits(ptx::Operand& operand, char letter, unsigned limit) {
  const std::string_view selector = operand.name;
  if (selector.size() < 2 || selector.size() > 5 || selector[0] != letter) return std::nullopt;
  unsigned digits = 0;
  for (const char c : selector.substr(1)) {
    const auto digit = static_cast<unsigned>(c - '0');
    if (digit >= limit) return std::nullopt;
    digits = digits * 16 + digit;
  }
  operand.name.clear();
  return static_cast<u16>(digits);
}

Field take_field(ptx::Operand& operand) {
  if (const auto byte = take_digits(operand, 'b', 4)) return {static_cast<u8>(*byte % 4 * 8), 1};
  if (const auto half = take_digits(operand, 'h', 2)) return {static_cast<u8>(*half % 2 * 16), 2};
  return {0, 4};
}

void decode_scalar(Decoder& decoder, Arithmetic arithmetic) {
  static constexpr std::array kAccumulations{Step::kAdd, Step::kMinimum, Step::kMaximum};
  std::vector<ptx::Operand>& operands = decoder.operands();
  if (operands.size() == 3) operands.push_back({.kind = ptx::Operand::Kind::kInteger});
  const auto accumulation = decoder.take_one_of({"add", "min", "max"});
  const ScalarMode mode{arithmetic,
                        take_field(operands[0]),
                        take_field(operands[1]),
                        take_field(operands[2]),
                        accumulation.has_value(),
                        kAccumulations[accumulation.value_or(0)]};
  // In these forms, what ptxas generates does not saturate as the manual says.
  const bool wraps =
      !arithmetic.d_signed && (arithmetic.step == Step::kAdd || arithmetic.step == Step::kDistance);
  if (arithmetic.saturates && (wraps || mode.d.bytes < 4)) return;
  decoder.bind(per_lane<run_scalar>(), mode);
}

void decode_simd(Decoder& decoder, Arithmetic arithmetic, unsigned count) {
  std::vector<ptx::Operand>& operands = decoder.operands();
  const char letter = count == 2 ? 'h' : 'b';
  unsigned written = operands[0].name.empty() ? 0xf : 0;
  for (unsigned i = 0; i < count; ++i) {
    if (operands[0].name.find(static_cast<char>('0' + i)) != std::string::npos) written |= 1U << i;
  }
  take_digits(operands[0], letter, count);
  const SimdMode mode{
      arithmetic, take_digits(operands[1], letter, 2 * count).value_or(0x3210),
      take_digits(operands[2], letter, 2 * count).value_or(count == 2 ? 0x32 : 0x7654),
      static_cast<u8>(written), decoder.take("add")};
  decoder.bind(count == 2 ? per_lane<run_simd<2>>() : per_lane<run_simd<4>>(), mode);
}

}  // namespace

void decode_video(Decoder& decoder) {
  static constexpr std::array<std::string_view, 9> kNames{
      "vadd", "vsub", "vavrg", "vabsdiff", "vmin", "vmax", "vshl", "vshr", "vset"};
  std::string_view name = decoder.opcode();
  const unsigned count = name.ends_with('2') ? 2 : name.ends_with('4') ? 4 : 1;
  if (count > 1) name.remove_suffix(1);
  const auto* found = std::ranges::find(kNames, name);
  const std::vector<Type>& types = decoder.types();
  if (found == kNames.end() || types.size() < 2 || decoder.operands().size() < 3) return;

  const auto comparison = decoder.take_one_of({"lt", "eq", "le", "gt", "ne", "ge"});
  const Arithmetic arithmetic{.step = static_cast<Step>(found - kNames.begin()),
                              .outcomes = static_cast<u8>(comparison.value_or(0) + 1),
                              .clamps_shift = decoder.take_one_of({"clamp", "wrap"}) == 0U,
                              .d_signed = types.size() == 3 && ptx::is_signed(types[0]),
                              .a_signed = ptx::is_signed(types[types.size() - 2]),
                              .b_signed = ptx::is_signed(types.back()),
                              .saturates = decoder.take("sat")};
  if (count == 1) {
    decode_scalar(decoder, arithmetic);
  } else {
    decode_simd(decoder, arithmetic, count);
  }
}

}  // namespace warpschool::machine::isa
