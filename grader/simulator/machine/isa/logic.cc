// Bitwise logic, on registers and on predicates, and shifts.
#include "simulator/machine/isa/decoder.h"
#include "simulator/machine/isa/integer.h"

namespace warpschool::machine::isa {
namespace {

template <class T>
T bit_and(T a, T b) {
  return a & b;
}
template <class T>
T bit_or(T a, T b) {
  return a | b;
}
template <class T>
T bit_xor(T a, T b) {
  return a ^ b;
}
template <class T>
T bit_not(T a) {
  return ~a;
}
template <class T>
Word<T> logical_not(T a) {
  return a == 0 ? 1 : 0;
}

u32 look_up(u32 a, u32 b, u32 c, u32 table) {
  const auto entry = [&](unsigned index) { return 0 - ((table >> index) & 1); };
  const auto choose = [](u32 by, u32 set, u32 clear) { return (by & set) | (~by & clear); };
  const auto quarter = [&](unsigned first) { return choose(c, entry(first + 1), entry(first)); };
  return choose(a, choose(b, quarter(6), quarter(4)), choose(b, quarter(2), quarter(0)));
}

// Counts beyond the width shift everything out.
template <class T>
T shift_left(T a, u32 count) {
  const Word<T> wide_count = count;
  return wide_count < bits_in<T> ? a << (wide_count % bits_in<T>) : 0;
}

template <class T>
Word<T> shift_right(T a, u32 count) {
  constexpr u32 last = bits_in<Word<T>> - 1;
  if constexpr (std::is_signed_v<T>) {
    return to_word(a >> (count < last ? count : last));
  } else {
    return count <= last ? to_word(a) >> (count & last) : 0;
  }
}

template <bool Left, bool Clamps>
u32 funnel_shift(u32 low, u32 high, u32 count) {
  const u32 shift = Clamps ? (count < 32 ? count : 32) : count % 32;
  const u32 down = Left ? 32 - shift : shift;
  return shift_right(low, down) | shift_left(high, 32 - down);
}

struct Inversions {
  LaneMask a;
  LaneMask b;
};

template <LaneMask (*Combine)(LaneMask, LaneMask)>
void combine_predicates(void* const* operands, LaneMask active, u64 mode) {
  const auto inverted = unpack_mode<Inversions>(mode);
  const LaneMask a = *static_cast<LaneMask*>(operands[1]) ^ inverted.a;
  const LaneMask b = *static_cast<LaneMask*>(operands[2]) ^ inverted.b;
  write_mask(operands[0], Combine(a, b), active);
}

void decode_predicate_logic(Decoder& decoder) {
  std::vector<ptx::Operand>& operands = decoder.operands();
  if (decoder.is("not")) operands.push_back({.kind = ptx::Operand::Kind::kInteger, .value = 1});
  if (operands.size() != 3) return;
  Form form{nullptr, Storage::kMask, 2, {Storage::kMask, Storage::kMask}};
  if (decoder.is("and")) form.function = combine_predicates<bit_and<LaneMask>>;
  if (decoder.is("or")) form.function = combine_predicates<bit_or<LaneMask>>;
  if (decoder.is("xor") || decoder.is("not")) form.function = combine_predicates<bit_xor<LaneMask>>;
  decoder.bind(form, Inversions{take_negation(operands[1]) ? kAllLanes : 0,
                                take_negation(operands[2]) ? kAllLanes : 0});
}

void decode_funnel_shift(Decoder& decoder) {
  const auto direction = decoder.take_one_of({"l", "r"});
  const auto limit = decoder.take_one_of({"clamp", "wrap"});
  if (!direction || !limit) return;
  const bool left = *direction == 0;
  if (*limit == 0) {
    decoder.bind(left ? per_lane<funnel_shift<true, true>>()
                      : per_lane<funnel_shift<false, true>>());
  } else {
    decoder.bind(left ? vectorized<funnel_shift<true, false>>()
                      : vectorized<funnel_shift<false, false>>());
  }
}

Form form_of(const Decoder& decoder) {
  const Type type = decoder.type();
  if (decoder.is("lop3")) return vectorized<look_up>();
  if (decoder.is("shr"))
    return for_integer(type, []<class T>(T) { return vectorized<shift_right<T>>(); });
  if (decoder.is("cnot"))
    return for_integer(type, []<class T>(T) { return per_lane<logical_not<T>>(); });
  return for_word(type, [&]<class T>(T) {
    if (decoder.is("and")) return vectorized<bit_and<T>>();
    if (decoder.is("or")) return vectorized<bit_or<T>>();
    if (decoder.is("xor")) return vectorized<bit_xor<T>>();
    return decoder.is("not") ? vectorized<bit_not<T>>() : vectorized<shift_left<T>>();
  });
}

}  // namespace

void decode_logic(Decoder& decoder) {
  if (decoder.type() == Type::pred) {
    decode_predicate_logic(decoder);
  } else if (decoder.is("shf")) {
    decode_funnel_shift(decoder);
  } else {
    decoder.bind(form_of(decoder));
  }
}

}  // namespace warpschool::machine::isa
