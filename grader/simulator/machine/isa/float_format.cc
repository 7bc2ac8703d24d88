#include "simulator/machine/isa/float_format.h"

#include <algorithm>

namespace warpschool::machine::isa {
namespace {

// Whether to add one to `kept`. `rest` is what was cut off, with one half in its top bit.
bool rounds_up(Rounding rounding, bool negative, u64 kept, u64 rest) {
  constexpr u64 half = u64{1} << 63;
  switch (rounding) {
    case Rounding::kNearestEven:
      return rest > half || (rest == half && kept % 2 == 1);
    case Rounding::kNearestAway:
      return rest >= half;
    case Rounding::kDown:
      return negative && rest != 0;
    case Rounding::kUp:
      return !negative && rest != 0;
    case Rounding::kTowardZero:
      break;
  }
  return false;
}

}  // namespace

double decode(Format format, u64 bits) {
  if (format.fraction_bits == kDoubleFormat.fraction_bits) return std::bit_cast<double>(bits);
  const u64 sign = (bits & format.sign()) != 0 ? kDoubleFormat.sign() : 0;
  const u64 magnitude = bits & (format.sign() - 1);
  const u64 aligned = sign | (magnitude << (kDoubleFormat.fraction_bits - format.fraction_bits));
  if (magnitude >= format.infinity())
    return std::bit_cast<double>(aligned | kDoubleFormat.infinity());
  const auto rebias = static_cast<u64>(2 * kDoubleFormat.bias() - format.bias());
  return std::bit_cast<double>(aligned) *
         std::bit_cast<double>(rebias << kDoubleFormat.fraction_bits);
}

u64 encode(Format format, bool negative, u64 significand, int exponent, Rounding rounding) {
  const u64 sign = negative ? format.sign() : 0;
  if (significand == 0) return sign;
  const int leading = std::countl_zero(significand);
  significand <<= leading;
  const int biased = exponent - leading + 63 + format.bias();
  const int cut = 63 - static_cast<int>(format.fraction_bits) + std::max(1 - biased, 0);
  const u64 kept = cut < 64 ? significand >> cut : 0;
  const u64 rest = cut <= 64 ? significand << (64 - cut) : 1;
  // The leading one of a normal number, and any carry out of rounding, add to the exponent.
  const u64 magnitude = (static_cast<u64>(std::max(biased - 1, 0)) << format.fraction_bits) + kept +
                        (rounds_up(rounding, negative, kept, rest) ? 1 : 0);
  if (magnitude < format.infinity()) return sign | magnitude;
  return sign | (format.infinity() - (rounds_up(rounding, negative, 0, ~u64{0}) ? 0 : 1));
}

u64 encode(Format format, double value, Rounding rounding) {
  if (std::isnan(value)) return format.nan();
  const bool negative = std::signbit(value);
  if (std::isinf(value)) return (negative ? format.sign() : 0) | format.infinity();
  const u64 magnitude = to_word(std::abs(value));
  const auto biased = static_cast<int>(magnitude >> kDoubleFormat.fraction_bits);
  const u64 fraction = magnitude & (kDoubleFormat.smallest_normal() - 1);
  const u64 significand = biased == 0 ? fraction : fraction | kDoubleFormat.smallest_normal();
  return encode(format, negative, significand, std::max(biased, 1) - 1075, rounding);
}

u64 encode_flushed(Format format, double value, Rounding rounding) {
  const u64 doubled = encode(format, 2 * value, rounding);
  const bool is_tiny = (doubled & ~format.sign()) < 2 * format.smallest_normal();
  return is_tiny ? doubled & format.sign() : encode(format, value, rounding);
}

}  // namespace warpschool::machine::isa
