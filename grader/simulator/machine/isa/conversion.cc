// cvt. A register may be wider than its type: sources are cut and results are extended.
#include "simulator/machine/isa/decoder.h"
#include "simulator/machine/isa/float8.h"
#include "simulator/machine/isa/integer.h"

namespace warpschool::machine::isa {
namespace {

struct ConvertMode {
  Type to;
  Type from;
  Rounding rounding;
  bool to_integral;  // .rni and its kin
  bool flushes;
  bool saturates;
  bool relu;
  bool stays_finite;  // .satfinite
};

unsigned width_of(Type type) { return 8 * ptx::size_of(type); }

__int128_t read_integer(Type type, u64 bits) {
  const s64 value = extend(bits, width_of(type), ptx::is_signed(type));
  return ptx::is_signed(type) ? __int128_t{value} : __int128_t{static_cast<u64>(value)};
}

u64 write_integer(Type type, __int128_t value, bool saturates) {
  if (saturates) {
    const __int128_t highest = low_bits(width_of(type) - (ptx::is_signed(type) ? 1 : 0));
    value = std::clamp(value, ptx::is_signed(type) ? -highest - 1 : 0, highest);
  }
  return static_cast<u64>(extend(static_cast<u64>(value), width_of(type), ptx::is_signed(type)));
}

template <class T>
T round_to_integral(T value, Rounding rounding) {
  if (rounding == Rounding::kTowardZero) return std::trunc(value);
  if (rounding == Rounding::kDown) return std::floor(value);
  return rounding == Rounding::kUp ? std::ceil(value) : std::nearbyint(value);
}

double read_float(ConvertMode mode, u64 bits) {
  const Format format = format_of(mode.from);
  const bool flushes = mode.flushes && mode.from == Type::f32 && mode.to != Type::f16;
  const double value = decode(format, flushes ? flush(format, bits) : bits);
  return mode.to_integral ? round_to_integral(value, mode.rounding) : value;
}

u64 float_to_integer(ConvertMode mode, u64 bits) {
  const double value = read_float(mode, bits);
  if (std::isnan(value)) {
    const bool gives_zero = mode.from != Type::f64 && width_of(mode.to) < 64;
    return gives_zero ? 0 : write_integer(mode.to, u64{1} << (width_of(mode.to) - 1), false);
  }
  return write_integer(mode.to, static_cast<__int128_t>(std::clamp(value, -0x1p65, 0x1p65)), true);
}

u64 integer_to_float(ConvertMode mode, u64 bits) {
  __int128_t value = read_integer(mode.from, bits);
  if (mode.saturates) value = std::clamp<__int128_t>(value, 0, 1);
  return encode(format_of(mode.to), value < 0, static_cast<u64>(value < 0 ? -value : value), 0,
                mode.rounding);
}

// Conversions that only move bits, and those from or to f64, keep a NaN's sign and payload.
u64 convert_nan(ConvertMode mode, double nan) {
  const Format format = format_of(mode.to);
  const bool moves_bits = mode.from == mode.to ||
                          (mode.from == Type::bf16 && mode.to == Type::f32) ||
                          mode.rounding == Rounding::kNearestAway;
  const bool computes = mode.to_integral || mode.flushes || !moves_bits;
  if (computes && mode.from != Type::f64 && mode.to != Type::f64) return format.nan();
  if (mode.flushes && mode.from == Type::f32) nan = decode(kSingleFormat, kSingleFormat.nan());
  const u64 fraction =
      to_word(computes ? quiet(nan) : nan) >> (kDoubleFormat.fraction_bits - format.fraction_bits);
  const u64 bits =
      (std::signbit(nan) ? format.sign() : 0) | format.infinity() | (fraction & format.nan());
  return mode.stays_finite && mode.to == Type::tf32 ? bits - 1 : bits;
}

u64 convert_number(ConvertMode mode, double value) {
  const Format format = format_of(mode.to);
  if (mode.flushes && mode.to == Type::f32) return encode_flushed(format, value, mode.rounding);
  const u64 bits = encode(format, value, mode.rounding);
  return mode.stays_finite && (bits & format.nan()) == format.infinity() ? bits - 1 : bits;
}

u64 float_to_float(ConvertMode mode, u64 bits) {
  double value = read_float(mode, bits);
  if (mode.saturates) value = clamp_to_unit(value);
  if (mode.relu && value <= 0) value = 0;
  const u64 result = std::isnan(value) ? convert_nan(mode, value) : convert_number(mode, value);
  return mode.to == Type::tf32 ? result << 13 : result;
}

template <class To, class From>
To convert(ConvertMode mode, From bits) {
  if (ptx::is_float(mode.from)) {
    return static_cast<To>(ptx::is_float(mode.to) ? float_to_float(mode, bits)
                                                  : float_to_integer(mode, bits));
  }
  if (ptx::is_float(mode.to)) return static_cast<To>(integer_to_float(mode, bits));
  return static_cast<To>(write_integer(mode.to, read_integer(mode.from, bits), mode.saturates));
}

u32 convert_pair(ConvertMode mode, u32 upper, u32 lower) {
  return static_cast<u32>((float_to_float(mode, upper) << 16) | float_to_float(mode, lower));
}

struct PackMode {
  u8 width;
  bool is_signed;
};

u32 pack_over(PackMode mode, s32 a, s32 b, u32 rest) {
  const auto field = [&](s32 value) {
    return static_cast<u64>(saturate(value, mode.width, mode.is_signed)) & low_bits(mode.width);
  };
  return static_cast<u32>((((u64{rest} << mode.width) | field(a)) << mode.width) | field(b));
}

u32 pack_halves(PackMode mode, s32 a, s32 b) { return pack_over(mode, a, b, 0); }

void decode_pack(Decoder& decoder) {
  PackMode mode{static_cast<u8>(width_of(decoder.type())), ptx::is_signed(decoder.type())};
  if (const auto narrow = decoder.take_one_of({"u2", "s2", "u4", "s4"})) {
    mode = {static_cast<u8>(*narrow < 2 ? 2 : 4), *narrow % 2 == 1};
  }
  if (!decoder.take("sat") || mode.width > 16) return;
  decoder.bind(mode.width == 16 ? per_lane<pack_halves>() : per_lane<pack_over>(), mode);
}

struct Float8Mode {
  Float8 type;
  bool relu;
};

u32 singles_to_float8(Float8Mode mode, float upper, float lower) {
  const auto narrow = [&](float value) -> u32 {
    return to_float8(mode.type, mode.relu && value <= 0 ? 0 : value);
  };
  return narrow(upper) << 8 | narrow(lower);
}

u32 halves_to_float8(Float8Mode mode, u32 pair) {
  return singles_to_float8(mode, half_to_float(pair >> 16), half_to_float(pair));
}

u32 float8_to_halves(Float8Mode mode, u32 pair) {
  const auto widen = [&](u32 bits) -> u32 {
    const u16 half = float8_to_half(mode.type, bits);
    return mode.relu && (half & kHalfFormat.sign()) != 0 ? 0 : half;
  };
  return widen(pair >> 8) << 16 | widen(pair);
}

// Only a conversion to 8 bits has .satfinite, and it must.
void decode_float8(Decoder& decoder, Float8 type) {
  const Float8Mode mode{type, decoder.take("relu")};
  const bool narrows = decoder.take("satfinite");
  if (!decoder.take("rn") || decoder.types().size() != 1) return;
  if (decoder.type() == Type::f32 && narrows) decoder.bind(per_lane<singles_to_float8>(), mode);
  if (decoder.type() == Type::f16x2)
    decoder.bind(narrows ? per_lane<halves_to_float8>() : per_lane<float8_to_halves>(), mode);
}

// Shortcuts for the conversions that inner loops use. Each agrees with convert().

template <class To, class From>
To cast(From a) {
  return static_cast<To>(a);
}
float widen_half(u16 a) { return with_hardware_nan(half_to_float(a)); }
u32 narrow_pair(float upper, float lower) {
  return (float_to_half(upper) << 16) | float_to_half(lower);
}
u32 widen_bfloat(u32 a) { return a << 16; }

float saturate_single(float a) { return clamp_to_unit(a); }

s32 truncate_single(float a) {
  const float bounded = std::abs(a) < 0x1p31F ? a : 0;
  const s32 not_too_low =
      a <= -0x1p31F ? std::numeric_limits<s32>::min() : static_cast<s32>(bounded);
  return a >= 0x1p31F ? std::numeric_limits<s32>::max() : not_too_low;
}

u32 narrow_to_bfloat(float a) {
  const u32 bits = to_word(a);
  return std::isnan(a) ? 0x7fff : (bits + 0x7fff + ((bits >> 16) & 1)) >> 16;
}

template <Rounding Direction>
float round_single(float a) {
  return with_hardware_nan(round_to_integral(a, Direction));
}

s32 nearest_integer(float a) { return truncate_single(std::nearbyint(a)); }

Form shortcut_for(std::string_view text) {
  if (text == "cvt.s64.s32") return vectorized<cast<s64, s32>>();
  if (text == "cvt.u64.u32") return vectorized<cast<u64, u32>>();
  if (text == "cvt.u32.u64") return vectorized<cast<u32, u64>>();
  if (text == "cvt.u32.u16" || text == "cvt.u16.u32") return vectorized<cast<u32, u16>>();
  if (text == "cvt.u32.u8") return vectorized<cast<u32, u8>>();
  if (text == "cvt.s32.s16") return vectorized<cast<s32, s16>>();
  if (text == "cvt.s32.s8" || text == "cvt.s16.s8") return vectorized<cast<s32, s8>>();
  if (text == "cvt.rn.f32.u16") return vectorized<cast<float, u16>>();
  if (text == "cvt.rn.f32.s32") return vectorized<cast<float, s32>>();
  if (text == "cvt.rn.f32.u32") return vectorized<cast<float, u32>>();
  if (text == "cvt.rzi.s32.f32") return vectorized<truncate_single>();
  if (text == "cvt.rni.s32.f32") return vectorized<nearest_integer>();
  if (text == "cvt.rni.f32.f32") return vectorized<round_single<Rounding::kNearestEven>>();
  if (text == "cvt.rzi.f32.f32") return vectorized<round_single<Rounding::kTowardZero>>();
  if (text == "cvt.rmi.f32.f32") return vectorized<round_single<Rounding::kDown>>();
  if (text == "cvt.rpi.f32.f32") return vectorized<round_single<Rounding::kUp>>();
  if (text == "cvt.rn.bf16.f32") return vectorized<narrow_to_bfloat>();
  if (text == "cvt.sat.f32.f32") return vectorized<saturate_single>();
  if (text == "cvt.f32.bf16") return vectorized<widen_bfloat>();
  if (text == "cvt.f64.f32") return vectorized<cast<double, float>>();
  if (text == "cvt.rn.f32.f64") return vectorized<cast<float, double>>();
  if (text == "cvt.rn.f64.s32") return vectorized<cast<double, s32>>();
  if (text == "cvt.f32.f16") return vectorized<widen_half>();
  if (text == "cvt.rn.f16.f32") return vectorized<float_to_half>();
  if (text == "cvt.rn.f16x2.f32") return vectorized<narrow_pair>();
  return {};
}

ConvertMode take_mode(Decoder& decoder) {
  const auto integral = decoder.take_one_of({"rni", "rzi", "rmi", "rpi"});
  const auto rounding = integral ? integral : decoder.take_one_of({"rn", "rz", "rm", "rp", "rna"});
  return {.to = decoder.types()[0],
          .from = decoder.types()[1],
          .rounding = static_cast<Rounding>(rounding.value_or(0)),
          .to_integral = integral.has_value(),
          .flushes = decoder.take("ftz"),
          .saturates = decoder.take("sat"),
          .relu = decoder.take("relu"),
          .stays_finite = decoder.take("satfinite")};
}

bool is_wide(const ptx::Operand& operand, Type type) {
  return ptx::size_of(type) == 8 ||
         (operand.kind == ptx::Operand::Kind::kReg && ptx::size_of(operand.type) == 8);
}

Form form_of(Decoder& decoder, ConvertMode mode) {
  const bool wide_result = is_wide(decoder.operands()[0], mode.to);
  const bool wide_source = is_wide(decoder.operands()[1], mode.from);
  const Form shortcut = shortcut_for(decoder.instruction().text);
  if (shortcut.function != nullptr && (shortcut.result == Storage::kLanes64) == wide_result &&
      (shortcut.sources[0] == Storage::kLanes64) == wide_source) {
    return shortcut;
  }
  if (mode.to == Type::f16x2 || mode.to == Type::bf16x2) return per_lane<convert_pair>();
  if (wide_result)
    return wide_source ? per_lane<convert<u64, u64>>() : per_lane<convert<u64, u32>>();
  return wide_source ? per_lane<convert<u32, u64>>() : per_lane<convert<u32, u32>>();
}

}  // namespace

void decode_conversion(Decoder& decoder) {
  if (decoder.take("pack")) {
    decode_pack(decoder);
  } else if (const auto float8 = decoder.take_one_of({"e4m3x2", "e5m2x2"})) {
    decode_float8(decoder, static_cast<Float8>(*float8));
  } else if (decoder.types().size() == 2 && decoder.types()[1] != Type::b128 &&
             decoder.operands().size() >= 2) {
    const ConvertMode mode = take_mode(decoder);
    decoder.bind(form_of(decoder, mode), mode);
  }
}

}  // namespace warpschool::machine::isa
