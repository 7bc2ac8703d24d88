#pragma once

#include <cmath>
#include <limits>
#include <type_traits>

#include "simulator/machine/isa/lanewise.h"

// What the floating-point families share: subnormals, saturation and the hardware's NaNs.
namespace warpschool::machine::isa {

enum class Rounding : u8 { kNearestEven, kTowardZero, kDown, kUp, kNearestAway };

struct FloatMode {
  Rounding rounding = Rounding::kNearestEven;
  bool flushes = false;    // .ftz
  bool saturates = false;  // .sat
  bool relu = false;
};

inline constexpr float kSingleNan = std::bit_cast<float>(0x7fffffffU);
inline constexpr double kDoubleNan = std::bit_cast<double>(0xfff8000000000000U);

/// `condition ? a : b` without a branch, which the compiler would not always remove.
template <class T>
T choose(bool condition, T a, T b) {
  const Word<T> mask = 0 - Word<T>{condition};
  return from_word<T>((to_word(a) & mask) | (to_word(b) & ~mask));
}

/// A subnormal becomes a zero of its sign.
template <class T>
T flush(T value) {
  return std::abs(value) < std::numeric_limits<T>::min() ? std::copysign(T{0}, value) : value;
}

/// Clamps to [0, 1]; NaN and -0 give 0.
template <class T>
T clamp_to_unit(T value) {
  const T positive = value > 0 ? value : 0;
  return positive < 1 ? positive : 1;
}

inline float read(FloatMode mode, float value) {
  const float limit = choose(mode.flushes, std::numeric_limits<float>::min(), 0.0F);
  return std::abs(value) < limit ? std::copysign(0.0F, value) : value;
}

inline double quiet(double nan) { return std::bit_cast<double>(to_word(nan) | (u64{1} << 51)); }

/// Single precision has one NaN. Double precision passes on the first NaN among `inputs`.
template <class... Inputs>
float with_hardware_nan(float result, Inputs... /*inputs*/) {
  return std::isnan(result) ? kSingleNan : result;
}

inline double with_hardware_nan(double result) { return std::isnan(result) ? kDoubleNan : result; }

template <class... Inputs>
double with_hardware_nan(double result, double first, Inputs... rest) {
  const double otherwise = with_hardware_nan(result, rest...);
  return std::isnan(first) ? quiet(first) : otherwise;
}

inline float write(FloatMode mode, float result) {
  const float flushed = read(mode, result);
  return choose(mode.saturates, clamp_to_unit(flushed), with_hardware_nan(flushed));
}

/// IEEE minimumNumber and maximumNumber: a number beats a NaN, and -0 is less than +0.
template <class T>
T minimum_number(T a, T b) {
  const T equal = from_word<T>(to_word(a) | to_word(b));
  const T ordered = a < b ? a : b;
  return std::isnan(b) ? a : a == b ? equal : ordered;
}

template <class T>
T maximum_number(T a, T b) {
  const T equal = from_word<T>(to_word(a) & to_word(b));
  const T ordered = a > b ? a : b;
  return std::isnan(b) ? a : a == b ? equal : ordered;
}

/// min or max with .xorsign.abs: it chooses by size, and the signs are combined.
template <class T, T (*Choose)(T, T)>
T by_size(T a, T b) {
  const T size = Choose(std::abs(a), std::abs(b));
  return std::isnan(size) || std::signbit(a) == std::signbit(b) ? size : -size;
}

}  // namespace warpschool::machine::isa
