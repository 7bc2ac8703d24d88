#include "simulator/machine/isa/atomic.h"

#include "simulator/machine/isa/float_format.h"
#include "simulator/machine/isa/integer.h"

namespace warpschool::machine::isa {
namespace {

using ptx::Type;

u64 add(u64 old, u64 b, u64 /*c*/) { return old + b; }
u64 bit_and(u64 old, u64 b, u64 /*c*/) { return old & b; }
u64 bit_or(u64 old, u64 b, u64 /*c*/) { return old | b; }
u64 bit_xor(u64 old, u64 b, u64 /*c*/) { return old ^ b; }
u64 exchange(u64 /*old*/, u64 b, u64 /*c*/) { return b; }

template <class T>
u64 minimum(u64 old, u64 b, u64 /*c*/) {
  return static_cast<T>(b) < static_cast<T>(old) ? b : old;
}
template <class T>
u64 maximum(u64 old, u64 b, u64 /*c*/) {
  return static_cast<T>(b) > static_cast<T>(old) ? b : old;
}
template <class T>
u64 compare_and_swap(u64 old, u64 b, u64 c) {
  return static_cast<T>(old) == static_cast<T>(b) ? c : old;
}

u64 increment(u64 old, u64 limit, u64 /*c*/) {
  return static_cast<u32>(old) >= static_cast<u32>(limit) ? 0 : old + 1;
}

u64 decrement(u64 old, u64 limit, u64 /*c*/) {
  const auto value = static_cast<u32>(old);
  return value == 0 || value > static_cast<u32>(limit) ? limit : old - 1;
}

template <bool Flushes>
u64 add_single(u64 old, u64 b, u64 /*c*/) {
  constexpr FloatMode mode{.flushes = Flushes};
  const auto operand = [&](u64 bits) {
    return read(mode, from_word<float>(static_cast<u32>(bits)));
  };
  return to_word(write(mode, operand(old) + operand(b)));
}

u64 add_double_in_shared(u64 old, u64 b, u64 /*c*/) {
  const auto x = from_word<double>(old);
  const auto y = from_word<double>(b);
  return to_word(with_hardware_nan(x + y, x, y));
}

// The L2 cache has an adder of its own, which passes a NaN on untouched.
u64 add_double_in_global(u64 old, u64 b, u64 c) {
  if (std::isnan(from_word<double>(b))) return b;
  return std::isnan(from_word<double>(old)) ? old : add_double_in_shared(old, b, c);
}

double sum(double a, double b) { return a + b; }

// Serves a single value too, whose upper half is ignored.
template <Type kType, double (*Combine)(double, double)>
u64 on_halves(u64 old, u64 b, u64 /*c*/) {
  constexpr Format format = format_of(kType);
  const auto at = [&](unsigned shift) {
    return encode(format, Combine(decode(format, old >> shift), decode(format, b >> shift)))
           << shift;
  };
  return at(0) | at(16);
}

template <Type kType>
AtomicFunction half_function(const ptx::Instruction& instruction) {
  if (instruction.has("min")) return on_halves<kType, minimum_number<double>>;
  if (instruction.has("max")) return on_halves<kType, maximum_number<double>>;
  return instruction.has("add") ? on_halves<kType, sum> : nullptr;
}

AtomicFunction integer_function(const ptx::Instruction& instruction, Type type) {
  return for_integer(type, [&]<class T>(T) -> AtomicFunction {
    if (instruction.has("add")) return add;
    if (instruction.has("and")) return bit_and;
    if (instruction.has("or")) return bit_or;
    if (instruction.has("xor")) return bit_xor;
    if (instruction.has("exch")) return exchange;
    if (instruction.has("cas")) return compare_and_swap<T>;
    if (instruction.has("min")) return minimum<T>;
    if (instruction.has("max")) return maximum<T>;
    if (instruction.has("inc") && sizeof(T) == 4) return increment;
    return instruction.has("dec") && sizeof(T) == 4 ? decrement : nullptr;
  });
}

}  // namespace

std::optional<AtomicOperation> decode_atomic(const ptx::Instruction& instruction) {
  const std::vector<Type> types = instruction.types();
  if (types.size() != 1) return std::nullopt;
  const Type type = types[0];
  AtomicFunction function = integer_function(instruction, type);
  if (type == Type::f16 || type == Type::f16x2) function = half_function<Type::f16>(instruction);
  if (type == Type::bf16 || type == Type::bf16x2) function = half_function<Type::bf16>(instruction);
  if (function != nullptr) return AtomicOperation{type, function, function};
  if (!instruction.has("add")) return std::nullopt;
  if (type == Type::f32) return AtomicOperation{type, add_single<true>, add_single<false>};
  if (type == Type::f64) return AtomicOperation{type, add_double_in_global, add_double_in_shared};
  return std::nullopt;
}

}  // namespace warpschool::machine::isa
