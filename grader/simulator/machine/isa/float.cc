// IEEE arithmetic on f32 and f64. An unrounded mul and add stay two operations here, although
// ptxas may fuse them.
#include <cfenv>

#include "simulator/machine/isa/decoder.h"
#include "simulator/machine/isa/float_math.h"

namespace warpschool::machine::isa {
namespace {

template <class T>
T add(T a, T b) {
  return with_hardware_nan(a + b, b, a);
}
template <class T>
T subtract(T a, T b) {
  return with_hardware_nan(a - b, b, a);
}
template <class T>
T multiply(T a, T b) {
  return with_hardware_nan(a * b, b, a);
}
template <class T>
T divide(T a, T b) {
  return with_hardware_nan(a / b, a, b);
}
template <class T>
T fused(T a, T b, T c) {
  return with_hardware_nan(std::fma(a, b, c), b, c, a);
}
template <class T>
T reciprocal(T a) {
  return with_hardware_nan(1 / a, a);
}
template <class T>
T square_root(T a) {
  return with_hardware_nan(std::sqrt(a), a);
}
template <class T>
T negate(T a) {
  return with_hardware_nan(-a, a);
}
template <class T>
T absolute(T a) {
  return with_hardware_nan(std::abs(a), a);
}
template <class T>
T copy_sign(T sign, T magnitude) {
  return std::copysign(magnitude, sign);
}

template <class T, T (*Choose)(T, T)>
T extreme(T a, T b) {
  const T chosen = Choose(a, b);
  return std::isnan(chosen) ? with_hardware_nan(chosen, b) : chosen;
}

template <float (*Choose)(float, float)>
float extreme_or_nan(float a, float b) {
  return std::isunordered(a, b) ? kSingleNan : Choose(a, b);
}

template <auto First, auto Second>
constexpr bool is_same_function = false;
template <auto Function>
constexpr bool is_same_function<Function, Function> = true;

// .ftz judges a result as if the exponent had no lower limit, so one that is rounded up to the
// smallest normal number may still be flushed. Twice the result shows whether it is.
template <auto Plain>
bool is_tiny(float a, float b) {
  if constexpr (is_same_function<Plain, multiply<float>> ||
                is_same_function<Plain, divide<float>>) {
    return std::abs(Plain(2 * a, b)) < 0x1p-125F;
  }
  return false;
}

template <auto Plain>
bool is_tiny(float a, float b, float c) {
  return std::abs(Plain(2 * a, b, 2 * c)) < 0x1p-125F;
}

template <auto Plain>
bool is_tiny(float /*a*/) {
  return false;
}

template <auto Plain, class... Floats>
float modified(FloatMode mode, Floats... inputs) {
  const float result = Plain(read(mode, inputs)...);
  // Doubling may overflow, so it is trusted only at the edge.
  const float at_edge =
      is_tiny<Plain>(read(mode, inputs)...) ? std::copysign(0.0F, result) : result;
  const float flushed = choose(std::abs(result) == 0x1p-126F, at_edge, result);
  return write(mode, choose(mode.flushes, flushed, result));
}

template <auto Plain, class... Floats>
Form modified_form(float (* /*signature*/)(Floats...)) {
  return vectorized<modified<Plain, Floats...>>();
}

// Runs a form under the host's rounding mode. The call is indirect, so nothing can be moved out.
template <Form (*Make)()>
void run_directed(void* const* operands, LaneMask active, u64 mode) {
  static constexpr std::array<int, 4> kHostModes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD,
                                                 FE_UPWARD};
  const volatile LaneFunction function = Make().function;
  std::fesetround(kHostModes[static_cast<unsigned>(unpack_mode<FloatMode>(mode).rounding)]);
  function(operands, active, mode);
  std::fesetround(FE_TONEAREST);
}

template <Form (*Make)()>
Form rounded_form(FloatMode mode) {
  Form form = Make();
  if (mode.rounding != Rounding::kNearestEven) form.function = run_directed<Make>;
  return form;
}

template <auto Plain>
Form make_modified() {
  return modified_form<Plain>(Plain);
}

template <float (*Choose)(float, float)>
Form extreme_by_size(Decoder& decoder) {
  return decoder.take("NaN") ? make_modified<by_size<float, extreme_or_nan<Choose>>>()
                             : make_modified<by_size<float, extreme<float, Choose>>>();
}

template <class T, auto Plain>
Form form_for(FloatMode mode) {
  if (!mode.flushes && !mode.saturates) return rounded_form<vectorized<Plain>>(mode);
  if constexpr (std::is_same_v<T, float>) {
    return rounded_form<make_modified<Plain>>(mode);
  } else {
    return {};
  }
}

template <class T>
Form form_of(Decoder& decoder, FloatMode mode) {
  if (decoder.is("add")) return form_for<T, add<T>>(mode);
  if (decoder.is("sub")) return form_for<T, subtract<T>>(mode);
  if (decoder.is("mul")) return form_for<T, multiply<T>>(mode);
  if (decoder.is("fma") || decoder.is("mad")) return form_for<T, fused<T>>(mode);
  if (decoder.is("div")) return form_for<T, divide<T>>(mode);
  if (decoder.is("rcp")) return form_for<T, reciprocal<T>>(mode);
  if (decoder.is("sqrt")) return form_for<T, square_root<T>>(mode);
  if (decoder.is("neg")) return form_for<T, negate<T>>(mode);
  if (decoder.is("abs")) return form_for<T, absolute<T>>(mode);
  if (decoder.is("copysign")) return per_lane<copy_sign<T>>();
  if (!decoder.is("min") && !decoder.is("max")) return {};
  if constexpr (std::is_same_v<T, float>) {
    if (decoder.take("xorsign")) {
      if (!decoder.take("abs")) return {};
      return decoder.is("min") ? extreme_by_size<minimum_number<T>>(decoder)
                               : extreme_by_size<maximum_number<T>>(decoder);
    }
    if (decoder.take("NaN")) {
      return decoder.is("min") ? make_modified<extreme_or_nan<minimum_number<T>>>()
                               : make_modified<extreme_or_nan<maximum_number<T>>>();
    }
  }
  return decoder.is("min") ? form_for<T, extreme<T, minimum_number<T>>>(mode)
                           : form_for<T, extreme<T, maximum_number<T>>>(mode);
}

}  // namespace

void decode_float(Decoder& decoder) {
  const FloatMode mode{
      .rounding = static_cast<Rounding>(decoder.take_one_of({"rn", "rz", "rm", "rp"}).value_or(0)),
      .flushes = decoder.take("ftz"),
      .saturates = decoder.take("sat")};
  decoder.bind(
      decoder.type() == Type::f32 ? form_of<float>(decoder, mode) : form_of<double>(decoder, mode),
      mode);
  decoder.operation().flops_per_lane = flops_of(decoder.opcode());
}

}  // namespace warpschool::machine::isa
