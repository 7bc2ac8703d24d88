#pragma once

#include <algorithm>
#include <type_traits>

#include "simulator/machine/isa/lanewise.h"
#include "simulator/ptx/type.h"

// Integer arithmetic that several families share.
namespace warpschool::machine::isa {

template <class T>
inline constexpr unsigned bits_in = 8 * sizeof(T);

/// The lowest `count` bits, for a count up to 64.
constexpr u64 low_bits(unsigned count) { return count >= 64 ? ~u64{0} : (u64{1} << count) - 1; }

/// Extends the lowest `width` bits (1 to 64) with zeros or with their sign.
constexpr s64 extend(u64 value, unsigned width, bool is_signed) {
  const u64 top = value << (64 - width);
  return is_signed ? static_cast<s64>(top) >> (64 - width) : static_cast<s64>(top >> (64 - width));
}

/// Clamps to the range of an integer of `width` bits (1 to 32).
constexpr s64 saturate(s64 value, unsigned width, bool is_signed) {
  const auto highest = static_cast<s64>(low_bits(is_signed ? width - 1 : width));
  return std::clamp(value, is_signed ? -highest - 1 : 0, highest);
}

template <class T>
T multiply_high(T a, T b) {
  using Signed = std::conditional_t<sizeof(T) == 8, __int128_t, s64>;
  using Unsigned = std::conditional_t<sizeof(T) == 8, __uint128_t, u64>;
  using Wide = std::conditional_t<std::is_signed_v<T>, Signed, Unsigned>;
  return static_cast<T>((Wide{a} * Wide{b}) >> bits_in<T>);
}

/// Calls `make` with a zero of the C++ type for a PTX integer type of 16 to 64 bits.
template <class Make>
auto for_integer(ptx::Type type, Make make) -> decltype(make(u32{})) {
  using enum ptx::Type;
  switch (type) {
    case s16:
      return make(std::int16_t{});
    case s32:
      return make(std::int32_t{});
    case s64:
      return make(std::int64_t{});
    case b16:
    case u16:
      return make(std::uint16_t{});
    case b32:
    case u32:
      return make(std::uint32_t{});
    case b64:
    case u64:
      return make(std::uint64_t{});
    default:
      return {};
  }
}

/// The same with only u32 or u64, where neither the sign nor the upper bits change the result.
template <class Make>
Form for_word(ptx::Type type, Make make) {
  return ptx::size_of(type) == 8 ? make(u64{}) : make(u32{});
}

}  // namespace warpschool::machine::isa
