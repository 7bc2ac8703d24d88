// Counting, finding, extracting and permuting bits.
#include "simulator/machine/isa/decoder.h"
#include "simulator/machine/isa/integer.h"

namespace warpschool::machine::isa {
namespace {

constexpr u32 kNotFound = ~u32{0};

// The one optional modifier of bfind (.shiftamt), bmsk and szext (.clamp).
struct BitMode {
  bool is_signed;
  bool modified;
};

template <class T>
u32 population(T a) {
  return static_cast<u32>(std::popcount(a));
}
template <class T>
u32 leading_zeros(T a) {
  return static_cast<u32>(std::countl_zero(a));
}

template <class T>
T reverse(T a) {
  u64 bits = __builtin_bswap64(a);
  bits = ((bits & 0x0f0f0f0f0f0f0f0f) << 4) | ((bits >> 4) & 0x0f0f0f0f0f0f0f0f);
  bits = ((bits & 0x3333333333333333) << 2) | ((bits >> 2) & 0x3333333333333333);
  bits = ((bits & 0x5555555555555555) << 1) | ((bits >> 1) & 0x5555555555555555);
  return static_cast<T>(bits >> (64 - bits_in<T>));
}

template <class T>
u32 find_highest(BitMode mode, T a) {
  if (mode.is_signed && a >> (bits_in<T> - 1) != 0) a = ~a;
  if (a == 0) return kNotFound;
  return mode.modified ? leading_zeros(a) : bits_in<T> - 1 - leading_zeros(a);
}

template <class T>
T extract_field(BitMode mode, T a, u32 position, u32 length) {
  position &= 0xff;
  length &= 0xff;
  if (length == 0) return 0;
  if (position >= bits_in<T>) return mode.is_signed ? 0 - (a >> (bits_in<T> - 1)) : 0;
  return static_cast<T>(
      extend(a >> position, std::min(length, bits_in<T> - position), mode.is_signed));
}

template <class T>
T insert_field(T field, T base, u32 position, u32 length) {
  position &= 0xff;
  length &= 0xff;
  if (position >= bits_in<T>) return base;
  const auto mask = static_cast<T>(low_bits(length) << position);
  return (base & ~mask) | ((field << position) & mask);
}

u32 find_nth_set(u32 mask, u32 base, s32 offset) {
  if (offset == 0) return base < 32 && ((mask >> base) & 1) != 0 ? base : kNotFound;
  const u32 step = offset > 0 ? 1 : ~u32{0};
  s64 left = offset > 0 ? offset : -s64{offset};
  for (u32 position = base; position < 32; position += step) {
    if (((mask >> position) & 1) != 0 && --left == 0) return position;
  }
  return kNotFound;
}

u32 limit_count(BitMode mode, u32 count) {
  return mode.modified ? std::min(count, 32U) : count % 32;
}

u32 make_mask(BitMode mode, u32 position, u32 length) {
  return static_cast<u32>(low_bits(limit_count(mode, length)) << limit_count(mode, position));
}

u32 extend_field(BitMode mode, u32 a, u32 length) {
  const u32 width = limit_count(mode, length);
  return width == 0 ? 0 : static_cast<u32>(extend(a, width, mode.is_signed));
}

u32 permute(u32 a, u32 b, u32 selectors) {
  const auto byte_at = [&](unsigned position) {
    const u32 selector = selectors >> (4 * position);
    const u32 byte = (((selector & 4) != 0 ? b : a) >> (8 * (selector & 3))) & 0xff;
    return ((selector & 8) != 0 ? (byte >> 7) * 0xff : byte) << (8 * position);
  };
  return byte_at(0) | byte_at(1) | byte_at(2) | byte_at(3);
}

// The selectors of a named prmt mode, for each value of c's two lowest bits.
using Pattern = std::array<u16, 4>;

u32 permute_by_pattern(Pattern pattern, u32 a, u32 b, u32 c) {
  return permute(a, b, pattern[c % 4]);
}

void decode_permute(Decoder& decoder) {
  static constexpr std::array<Pattern, 6> kPatterns{{{0x3210, 0x4321, 0x5432, 0x6543},
                                                     {0x5670, 0x6701, 0x7012, 0x0123},
                                                     {0x0000, 0x1111, 0x2222, 0x3333},
                                                     {0x3210, 0x3211, 0x3222, 0x3333},
                                                     {0x0000, 0x1110, 0x2210, 0x3210},
                                                     {0x1010, 0x3232, 0x1010, 0x3232}}};
  if (const auto named = decoder.take_one_of({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"})) {
    decoder.bind(per_lane<permute_by_pattern>(), kPatterns[*named]);
  } else {
    decoder.bind(vectorized<permute>());
  }
}

Form form_of(const Decoder& decoder) {
  if (decoder.is("fns")) return per_lane<find_nth_set>();
  if (decoder.is("bmsk")) return per_lane<make_mask>();
  if (decoder.is("szext")) return per_lane<extend_field>();
  return for_word(decoder.type(), [&]<class T>(T) {
    if (decoder.is("popc")) return vectorized<population<T>>();
    if (decoder.is("clz")) return per_lane<leading_zeros<T>>();
    if (decoder.is("brev")) return per_lane<reverse<T>>();
    if (decoder.is("bfind")) return per_lane<find_highest<T>>();
    return decoder.is("bfe") ? per_lane<extract_field<T>>() : per_lane<insert_field<T>>();
  });
}

}  // namespace

void decode_bits(Decoder& decoder) {
  if (decoder.is("prmt")) {
    decode_permute(decoder);
    return;
  }
  const bool modified =
      decoder.is("bfind") ? decoder.take("shiftamt") : decoder.take_one_of({"clamp", "wrap"}) == 0U;
  decoder.bind(form_of(decoder), BitMode{ptx::is_signed(decoder.type()), modified});
}

}  // namespace warpschool::machine::isa
