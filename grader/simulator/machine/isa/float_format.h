#pragma once

#include "simulator/machine/isa/float_math.h"
#include "simulator/ptx/type.h"

// Any binary floating-point format, in software.
namespace warpschool::machine::isa {

struct Format {
  unsigned exponent_bits;
  unsigned fraction_bits;

  constexpr int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  constexpr u64 sign() const { return u64{1} << (exponent_bits + fraction_bits); }
  constexpr u64 smallest_normal() const { return u64{1} << fraction_bits; }
  constexpr u64 infinity() const { return sign() - smallest_normal(); }
  constexpr u64 nan() const { return sign() - 1; }
  constexpr u64 one() const { return static_cast<u64>(bias()) << fraction_bits; }
};

inline constexpr Format kHalfFormat{5, 10};
inline constexpr Format kBfloatFormat{8, 7};
inline constexpr Format kTf32Format{8, 10};  // kept in the upper 19 bits of a register
inline constexpr Format kSingleFormat{8, 23};
inline constexpr Format kDoubleFormat{11, 52};

/// The format of one element of a floating-point type.
constexpr Format format_of(ptx::Type type) {
  using enum ptx::Type;
  if (type == f16 || type == f16x2) return kHalfFormat;
  if (type == bf16 || type == bf16x2) return kBfloatFormat;
  if (type == tf32) return kTf32Format;
  return type == f32 ? kSingleFormat : kDoubleFormat;
}

/// Exact. Bits above the format are ignored.
double decode(Format format, u64 bits);

/// Rounds `significand * 2^exponent`.
u64 encode(Format format, bool negative, u64 significand, int exponent, Rounding rounding);
/// Every NaN becomes format.nan().
u64 encode(Format format, double value, Rounding rounding = Rounding::kNearestEven);

/// As .ftz does it: zero if the value, rounded with no limit on its exponent, is subnormal.
u64 encode_flushed(Format format, double value, Rounding rounding = Rounding::kNearestEven);

constexpr u64 flush(Format format, u64 bits) {
  return (bits & format.infinity()) == 0 ? bits & format.sign() : bits;
}

// The commonest conversions, without branches so that they vectorise.

inline float half_to_float(u16 bits) {
  const u32 shifted = (bits & 0x7fffU) << 13;
  const u32 normal = shifted + (shifted >= 0x0f800000 ? 0x70000000 : 0x38000000);
  const u32 subnormal = to_word(std::bit_cast<float>(shifted + 0x38800000) - 0x1p-14F);
  return std::bit_cast<float>((shifted < 0x00800000 ? subnormal : normal) |
                              ((bits & 0x8000U) << 16));
}

inline u32 float_to_half(float value) {
  const u32 magnitude = to_word(value) & 0x7fffffff;
  // Adding one half leaves a subnormal's rounded fraction in the lowest bits.
  const u32 subnormal = to_word(std::abs(value) + 0.5F) - to_word(0.5F);
  const u32 normal = (magnitude - 0x38000000 + 0xfff + ((magnitude >> 13) & 1)) >> 13;
  const u32 finite = magnitude < 0x38800000 ? subnormal : normal;
  const u32 rounded =
      (magnitude >= 0x47800000 ? 0x7c00 : finite) | ((to_word(value) >> 16) & 0x8000);
  return magnitude > 0x7f800000 ? 0x7fff : rounded;
}

}  // namespace warpschool::machine::isa
