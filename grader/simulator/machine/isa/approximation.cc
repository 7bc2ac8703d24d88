// The .approx instructions. They are computed to full precision, which is within their documented
// error but not always the hardware's last bits.
#include <numbers>

#include "simulator/machine/isa/decoder.h"
#include "simulator/machine/isa/float_math.h"

namespace warpschool::machine::isa {
namespace {

// A Taylor series, because it vectorises and softmax is made of this instruction.
double exp2_of(double a) {
  constexpr double shifter = 0x1.8p52;  // adding it leaves the nearest integer in the lowest bits
  const double not_too_low = a < -200 ? -200 : a;
  const double bounded = not_too_low > 200 ? 200 : not_too_low;
  const double shifted = bounded + shifter;
  const double x = (bounded - (shifted - shifter)) * std::numbers::ln2;
  const double tail = 1.0 / 120 + x * (1.0 / 720 + x * (1.0 / 5040 + x * (1.0 / 40320)));
  const double series = 1 + x * (1 + x * (1.0 / 2 + x * (1.0 / 6 + x * (1.0 / 24 + x * tail))));
  return series * from_word<double>((to_word(shifted) + 1023) << 52);
}

double log2_of(double a) { return std::log2(a); }
double sine(double a) { return std::sin(double{flush(static_cast<float>(a))}); }
double cosine(double a) { return std::cos(a); }
double tanh_of(double a) { return std::tanh(a); }
double reciprocal(double a) { return 1 / a; }
double square_root(double a) { return std::sqrt(a); }
double reciprocal_root(double a) { return 1 / std::sqrt(a); }

template <double (*Exact)(double)>
float single(FloatMode mode, float a) {
  return write(mode, static_cast<float>(Exact(read(mode, a))));
}

float divide_full(FloatMode mode, float a, float b) {
  return write(mode, read(mode, a) / read(mode, b));
}

// The hardware multiplies by a reciprocal, which is flushed to zero for the largest divisors.
float divide_fast(FloatMode mode, float a, float b) {
  const float divisor = std::abs(b) > 0x1p126F ? std::copysign(INFINITY, b) : b;
  return divide_full(mode, a, divisor);
}

// The .ftz forms for f64 read and write only the upper word.
template <double (*Exact)(double)>
double upper_word(double a) {
  constexpr u64 upper = 0xffffffff00000000;
  const double result = flush(Exact(flush(std::bit_cast<double>(to_word(a) & upper))));
  return std::bit_cast<double>(std::isnan(result) ? 0x7fffffff00000000 : to_word(result) & upper);
}

double reciprocal_root_double(double a) { return with_hardware_nan(reciprocal_root(a), a); }

Form double_form(const Decoder& decoder, FloatMode mode) {
  if (decoder.is("rcp")) return per_lane<upper_word<reciprocal>>();
  if (!decoder.is("rsqrt")) return {};
  return mode.flushes ? per_lane<upper_word<reciprocal_root>>()
                      : per_lane<reciprocal_root_double>();
}

Form single_form(const Decoder& decoder) {
  if (decoder.is("ex2")) return vectorized<single<exp2_of>>();
  if (decoder.is("lg2")) return per_lane<single<log2_of>>();
  if (decoder.is("sin")) return per_lane<single<sine>>();
  if (decoder.is("cos")) return per_lane<single<cosine>>();
  if (decoder.is("tanh")) return per_lane<single<tanh_of>>();
  if (decoder.is("rcp")) return vectorized<single<reciprocal>>();
  if (decoder.is("sqrt")) return vectorized<single<square_root>>();
  if (decoder.is("rsqrt")) return vectorized<single<reciprocal_root>>();
  return decoder.is("div") ? vectorized<divide_fast>() : Form{};
}

}  // namespace

void decode_approximation(Decoder& decoder) {
  const FloatMode mode{.flushes = decoder.take("ftz")};
  if (decoder.take("approx")) {
    decoder.bind(decoder.type() == Type::f32 ? single_form(decoder) : double_form(decoder, mode),
                 mode);
  } else if (decoder.is("div") && decoder.take("full")) {
    decoder.bind(vectorized<divide_full>(), mode);
  }
  decoder.operation().flops_per_lane = flops_of(decoder.opcode());
}

}  // namespace warpschool::machine::isa
