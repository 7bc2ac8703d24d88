// Arithmetic on f16, bf16 and their pairs. Each result is found in double precision, exactly or
// rounded to odd, and then rounded once.
#include "simulator/machine/isa/decoder.h"
#include "simulator/machine/isa/float_format.h"

namespace warpschool::machine::isa {
namespace {

struct HalfMode {
  FloatMode modifiers;
  Type type;
};

double add(double a, double b) { return a + b; }
double subtract(double a, double b) { return a - b; }
double multiply(double a, double b) { return a * b; }
double negate(double a) { return -a; }
double absolute(double a) { return std::abs(a); }
double exp2_of(double a) { return std::exp2(a); }
double tanh_of(double a) { return std::tanh(a); }

// An inexact sum gets an odd last bit, so that rounding it again cannot meet a false tie.
template <class T>
T sum_rounded_to_odd(T a, T b) {
  const T sum = a + b;
  const T b_part = sum - a;
  const T error = (a - (sum - b_part)) + (b - b_part);
  const Word<T> overshot = (to_word(sum) ^ to_word(error)) >> (8 * sizeof(T) - 1);
  return std::abs(error) > 0 ? from_word<T>((to_word(sum) - overshot) | 1) : sum;
}

double fused(double a, double b, double c) { return sum_rounded_to_odd(a * b, c); }

template <double (*Choose)(double, double)>
double extreme_or_nan(double a, double b) {
  return std::isunordered(a, b) ? kDoubleNan : Choose(a, b);
}

double read_element(HalfMode mode, u32 bits) {
  const Format format = format_of(mode.type);
  return decode(format, mode.modifiers.flushes ? flush(format, bits) : bits);
}

u32 write_element(HalfMode mode, double value) {
  const Format format = format_of(mode.type);
  if (mode.modifiers.saturates) value = clamp_to_unit(value);
  if (mode.modifiers.relu && value <= 0) value = 0;
  return static_cast<u32>(mode.modifiers.flushes ? encode_flushed(format, value)
                                                 : encode(format, value));
}

template <auto Exact, class... Words>
u32 on_elements(HalfMode mode, Words... inputs) {
  const u32 low = write_element(mode, Exact(read_element(mode, inputs)...));
  if (mode.type == Type::f16 || mode.type == Type::bf16) return low;
  return low | (write_element(mode, Exact(read_element(mode, inputs >> 16)...)) << 16);
}

template <auto Exact>
Form unary() {
  return per_lane<on_elements<Exact, u32>>();
}
template <auto Exact>
Form binary() {
  return per_lane<on_elements<Exact, u32, u32>>();
}

template <double (*Choose)(double, double)>
Form extreme(Decoder& decoder) {
  if (decoder.take("xorsign")) {
    if (!decoder.take("abs")) return {};
    return decoder.take("NaN") ? binary<by_size<double, extreme_or_nan<Choose>>>()
                               : binary<by_size<double, Choose>>();
  }
  return decoder.take("NaN") ? binary<extreme_or_nan<Choose>>() : binary<Choose>();
}

// Plain f16 arithmetic also fits single precision, where it vectorises. Each product is exact.
u32 fused_half(u16 a, u16 b, u16 c) {
  return float_to_half(sum_rounded_to_odd(half_to_float(a) * half_to_float(b), half_to_float(c)));
}

u32 add_half(u16 a, u16 b) { return float_to_half(half_to_float(a) + half_to_float(b)); }
u32 subtract_half(u16 a, u16 b) { return float_to_half(half_to_float(a) - half_to_float(b)); }
u32 multiply_half(u16 a, u16 b) { return float_to_half(half_to_float(a) * half_to_float(b)); }

template <auto Single, class... Words>
u32 on_pair(Words... inputs) {
  return Single(static_cast<u16>(inputs)...) | (Single(static_cast<u16>(inputs >> 16)...) << 16);
}

template <auto Single, class... Words>
Form single_or_pair(Type type) {
  return type == Type::f16 ? vectorized<Single>() : vectorized<on_pair<Single, Words...>>();
}

Form shortcut_for(const Decoder& decoder, FloatMode modifiers) {
  const Type type = decoder.type();
  if (modifiers.flushes || modifiers.saturates || modifiers.relu ||
      (type != Type::f16 && type != Type::f16x2))
    return {};
  if (decoder.is("add")) return single_or_pair<add_half, u32, u32>(type);
  if (decoder.is("sub")) return single_or_pair<subtract_half, u32, u32>(type);
  if (decoder.is("mul")) return single_or_pair<multiply_half, u32, u32>(type);
  return decoder.is("fma") ? single_or_pair<fused_half, u32, u32, u32>(type) : Form{};
}

Form form_of(Decoder& decoder) {
  if (decoder.is("add")) return binary<add>();
  if (decoder.is("sub")) return binary<subtract>();
  if (decoder.is("mul")) return binary<multiply>();
  if (decoder.is("fma")) return per_lane<on_elements<fused, u32, u32, u32>>();
  if (decoder.is("neg")) return unary<negate>();
  if (decoder.is("abs")) return unary<absolute>();
  if (decoder.is("min")) return extreme<minimum_number<double>>(decoder);
  if (decoder.is("max")) return extreme<maximum_number<double>>(decoder);
  if (decoder.is("ex2") && decoder.take("approx")) return unary<exp2_of>();
  if (decoder.is("tanh") && decoder.take("approx")) return unary<tanh_of>();
  return {};
}

}  // namespace

void decode_half(Decoder& decoder) {
  if (decoder.type() == Type::tf32) return;
  decoder.take("rn");
  const FloatMode modifiers{.flushes = decoder.take("ftz"),
                            .saturates = decoder.take("sat"),
                            .relu = decoder.take("relu")};
  const Form shortcut = shortcut_for(decoder, modifiers);
  decoder.bind(shortcut.function != nullptr ? shortcut : form_of(decoder),
               HalfMode{modifiers, decoder.type()});
  decoder.operation().flops_per_lane =
      flops_of(decoder.opcode()) * ptx::size_of(decoder.type()) / 2;
}

}  // namespace warpschool::machine::isa
