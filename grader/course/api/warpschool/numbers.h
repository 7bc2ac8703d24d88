#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace warpschool::lesson {

// The host's form of CUDA's __half.
class Half {
 public:
  Half() = default;
  // Rounds to the nearest, and a tie to the even one.
  explicit Half(double value) : bits_(std::signbit(value) ? kSign : 0) {
    const double size = std::abs(value);
    if (std::isnan(value) || size >= 65520) {
      bits_ |= std::isnan(value) ? 0x7E00 : kInfinity;
      return;
    }
    const int64_t binade = static_cast<int64_t>(std::bit_cast<uint64_t>(size) >> 52) - 1023;
    const int64_t exponent = binade < -14 ? -14 : binade;
    const auto steps = static_cast<int64_t>(std::rint(size * power_of_two(10 - exponent)));
    bits_ |= static_cast<uint16_t>((exponent + 14) * 1024 + steps);
  }

  operator double() const {  // NOLINT(google-explicit-constructor): widening loses nothing.
    const uint64_t sign = static_cast<uint64_t>(bits_ & kSign) << 48;
    const uint64_t size = bits_ & ~kSign;
    // The fields take a double's places, and the factor makes up for its larger bias. A branch on
    // the sign would be the dearest part of a reference product.
    if (size < kInfinity) return std::bit_cast<double>(sign | size << 42) * 0x1p1008;
    return std::bit_cast<double>(sign | uint64_t{0x7FF} << 52 | size << 42);
  }

 private:
  static constexpr uint16_t kSign = 0x8000;
  static constexpr uint16_t kInfinity = 0x7C00;
  static double power_of_two(int64_t exponent) {
    return std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52);
  }

  uint16_t bits_ = 0;
};

// What one element must hold.
struct Expected {
  double value = 0;
  double error = 0;  // The largest distance from `value` that passes.
  enum class Rule : uint8_t { kValue, kUntouched, kAnything } rule = Rule::kValue;
};

inline Expected exactly(double value) { return {value}; }
inline Expected within(double value, double error) { return {value, error}; }

// Padding, say, which no kernel may write.
inline Expected untouched() { return {0, 0, Expected::Rule::kUntouched}; }
inline Expected anything() { return {0, 0, Expected::Rule::kAnything}; }

// `value` as arithmetic in T gives it after `roundings` roundings of numbers as large as
// `magnitude`. For a sum, the magnitude is the sum of the terms' sizes, because they may cancel.
template <class T = float>
inline Expected rounded(double value, double roundings, double magnitude) {
  if constexpr (std::is_same_v<T, Half>) {
    return {value, roundings * (0x1p-10 * std::abs(magnitude) + 0x1p-24)};
  } else {
    using Limits = std::numeric_limits<T>;
    return {value, roundings * (Limits::epsilon() * std::abs(magnitude) + Limits::min())};
  }
}

template <class T = float>
Expected rounded(double value, double roundings = 1) {
  return rounded<T>(value, roundings, value);
}

// The name of an element type, as messages show it.
template <class T>
inline constexpr const char* kElementName = std::is_same_v<T, Half>       ? "half"
                                            : std::is_same_v<T, float>    ? "float"
                                            : std::is_same_v<T, double>   ? "double"
                                            : std::is_same_v<T, uint32_t> ? "unsigned int"
                                            : sizeof(T) == 1              ? "byte"
                                            : sizeof(T) == 2              ? "short"
                                            : sizeof(T) == 4              ? "int"
                                                                          : "long";

}  // namespace warpschool::lesson
