#include "simulator/machine/isa/integer.h"

#include <cmath>

#include "simulator/machine/isa/decoder.h"

namespace warpschool::machine::isa {
namespace {

template <class T>
T add(T a, T b) {
  return a + b;
}
template <class T>
T subtract(T a, T b) {
  return a - b;
}
template <class T>
T negate(T a) {
  return 0 - a;
}
template <class T>
T multiply(T a, T b) {
  return a * b;
}
template <class T>
T multiply_add(T a, T b, T c) {
  return a * b + c;
}
template <class T>
T minimum(T a, T b) {
  return a < b ? a : b;
}
template <class T>
T maximum(T a, T b) {
  return a > b ? a : b;
}
template <class T>
Word<T> absolute(T a) {
  return a < T{1} ? 0 - to_word(a) : to_word(a);
}

template <class T>
Word<T> multiply_high_add(T a, T b, T c) {
  return to_word(multiply_high(a, b)) + to_word(c);
}

template <class T>
using Doubled = std::conditional_t<sizeof(T) == 2, u32, u64>;

template <class T>
Doubled<T> multiply_wide(T a, T b) {
  using Wide = std::conditional_t<std::is_signed_v<T>, std::make_signed_t<Doubled<T>>, Doubled<T>>;
  return static_cast<Doubled<T>>(static_cast<Wide>(a) * static_cast<Wide>(b));
}

template <class T>
Doubled<T> multiply_wide_add(T a, T b, Doubled<T> c) {
  return multiply_wide(a, b) + c;
}

template <class T>
Word<T> sum_absolute_difference(T a, T b, T c) {
  return to_word(c) + (a < b ? to_word(b) - to_word(a) : to_word(a) - to_word(b));
}

template <class T>
Word<T> quotient(T a, T b) {
  if constexpr (sizeof(T) <= 4) {
    // Exact, and unlike integer division it vectorises. The sum holds the integer in its low bits.
    return static_cast<u32>(
        to_word(std::trunc(static_cast<double>(a) / static_cast<double>(b)) + 0x1.8p52));
  } else {
    if (std::is_signed_v<T> && b == static_cast<T>(-1)) return 0 - to_word(a);
    return b == 0 ? 0 : to_word<T>(a / b);
  }
}

// PTX leaves division by zero open; the hardware gives all ones.
template <class T>
Word<T> divide(T a, T b) {
  return quotient(a, b) | (0 - Word<T>{b == 0});
}

template <class T>
Word<T> remainder(T a, T b) {
  return (to_word(a) - quotient(a, b) * to_word(b)) | (0 - Word<T>{b == 0});
}

// Other widths are rare, or have no vector instructions to gain from.
template <class T, auto Scalar>
Form vectorized_if_32_bits() {
  if constexpr (sizeof(T) == 4) {
    return vectorized<Scalar>();
  } else {
    return per_lane<Scalar>();
  }
}

s32 clamp_to_s32(s64 value) { return static_cast<s32>(saturate(value, 32, true)); }
s32 add_saturated(s32 a, s32 b) { return clamp_to_s32(s64{a} + b); }
s32 subtract_saturated(s32 a, s32 b) { return clamp_to_s32(s64{a} - b); }
s32 multiply_high_add_saturated(s32 a, s32 b, s32 c) {
  return add_saturated(multiply_high(a, b), c);
}

struct Mode24 {
  bool is_signed;
  bool high;
  bool saturated;
};

u32 multiply24(Mode24 mode, u32 a, u32 b) {
  const s64 product = extend(a, 24, mode.is_signed) * extend(b, 24, mode.is_signed);
  return static_cast<u32>(mode.high ? product >> 16 : product);
}

u32 multiply24_add(Mode24 mode, u32 a, u32 b, u32 c) {
  const u32 product = multiply24(mode, a, b);
  if (!mode.saturated) return product + c;
  return to_word(add_saturated(static_cast<s32>(product), static_cast<s32>(c)));
}

struct DotMode {
  bool a_signed;
  bool b_signed;
  u8 b_shift;
};

template <unsigned Count>
u32 dot_product(DotMode mode, u32 a, u32 b, u32 c) {
  constexpr unsigned width = 32 / Count;
  for (unsigned i = 0; i < Count; ++i) {
    c += static_cast<u32>(extend(a >> (i * width), width, mode.a_signed) *
                          extend(b >> (i * 8 + mode.b_shift), 8, mode.b_signed));
  }
  return c;
}

void decode_dot_product(Decoder& decoder) {
  if (decoder.types().size() != 2) return;
  DotMode mode{ptx::is_signed(decoder.types()[0]), ptx::is_signed(decoder.types()[1]), 0};
  if (decoder.is("dp4a")) {
    decoder.bind(per_lane<dot_product<4>>(), mode);
  } else if (const auto half = decoder.take_one_of({"lo", "hi"})) {
    mode.b_shift = *half == 0 ? 0 : 16;
    decoder.bind(per_lane<dot_product<2>>(), mode);
  }
}

void decode_24_bits(Decoder& decoder) {
  const auto half = decoder.take_one_of({"lo", "hi"});
  if (!half) return;
  decoder.bind(decoder.is("mul24") ? per_lane<multiply24>() : per_lane<multiply24_add>(),
               Mode24{ptx::is_signed(decoder.type()), *half == 1, decoder.take("sat")});
}

Form saturating_form(Decoder& decoder) {
  if (decoder.is("add")) return per_lane<add_saturated>();
  if (decoder.is("sub")) return per_lane<subtract_saturated>();
  if (decoder.is("mad") && decoder.take("hi")) return per_lane<multiply_high_add_saturated>();
  return {};
}

Form product_form(Decoder& decoder) {
  const bool adds = decoder.is("mad");
  if (decoder.take("lo")) {
    return for_word(decoder.type(), [&]<class T>(T) {
      return adds ? vectorized<multiply_add<T>>() : vectorized<multiply<T>>();
    });
  }
  return for_integer(decoder.type(), [&]<class T>(T) -> Form {
    if (decoder.take("hi")) {
      return adds ? per_lane<multiply_high_add<T>>() : vectorized_if_32_bits<T, multiply_high<T>>();
    }
    if constexpr (sizeof(T) < 8) {
      if (decoder.take("wide")) {
        return adds ? vectorized<multiply_wide_add<T>>() : vectorized<multiply_wide<T>>();
      }
    }
    return {};
  });
}

Form form_of(Decoder& decoder) {
  const Type type = decoder.type();
  if (type == Type::s32 && decoder.take("sat")) return saturating_form(decoder);
  if (decoder.is("mul") || decoder.is("mad")) return product_form(decoder);
  if (decoder.is("add")) return for_word(type, []<class T>(T) { return vectorized<add<T>>(); });
  if (decoder.is("sub"))
    return for_word(type, []<class T>(T) { return vectorized<subtract<T>>(); });
  if (decoder.is("neg")) return for_word(type, []<class T>(T) { return vectorized<negate<T>>(); });
  return for_integer(type, [&]<class T>(T) -> Form {
    if (decoder.is("min")) return vectorized<minimum<T>>();
    if (decoder.is("max")) return vectorized<maximum<T>>();
    if (decoder.is("div")) return vectorized_if_32_bits<T, divide<T>>();
    if (decoder.is("rem")) return vectorized_if_32_bits<T, remainder<T>>();
    if (decoder.is("sad")) return per_lane<sum_absolute_difference<T>>();
    if constexpr (std::is_signed_v<T>) {
      if (decoder.is("abs")) return vectorized<absolute<T>>();
    }
    return {};
  });
}

}  // namespace

void decode_integer(Decoder& decoder) {
  if (decoder.is("dp4a") || decoder.is("dp2a")) {
    decode_dot_product(decoder);
  } else if (decoder.is("mul24") || decoder.is("mad24")) {
    decode_24_bits(decoder);
  } else {
    decoder.bind(form_of(decoder));
  }
}

}  // namespace warpschool::machine::isa
