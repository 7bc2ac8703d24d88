#include "simulator/machine/isa/tensor_core.h"

#include <algorithm>

#include "simulator/machine/isa/integer.h"

namespace warpschool::machine::isa {
namespace {

constexpr int kKeptBits = 25;
constexpr int kExponentOfZero = -400;
constexpr unsigned kStrip = 8;  // columns that are computed together; every n is a multiple

struct Factors {
  std::array<double, 1024> values;
  std::array<int, 1024> exponents;  // subnormals count with the smallest normal exponent
};

int exponent_of(Format format, u64 bits) {
  if ((bits & format.nan()) == 0) return kExponentOfZero;
  return std::max(static_cast<int>((bits & format.infinity()) >> format.fraction_bits), 1) -
         format.bias();
}

void read_factors(Factors& factors, const MatrixBits& bits, unsigned count, ptx::Type type) {
  const auto read_with = [&](Format format, auto to_float) {
    for (unsigned i = 0; i < count; ++i) {
      const float value = to_float(static_cast<u32>(bits[i]));
      const int exponent = static_cast<int>((to_word(value) >> 23) & 0xff) - kSingleFormat.bias();
      factors.values[i] = value;
      factors.exponents[i] = value == 0 ? kExponentOfZero : std::max(exponent, 1 - format.bias());
    }
  };
  if (type == ptx::Type::f16) {
    read_with(kHalfFormat, [](u32 word) { return half_to_float(static_cast<u16>(word)); });
  } else if (type == ptx::Type::bf16) {
    read_with(kBfloatFormat, [](u32 word) { return from_word<float>(word << 16); });
  } else {
    read_with(kTf32Format, [](u32 word) { return from_word<float>(word & 0xffffe000); });
  }
}

double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<u64>(exponent + kDoubleFormat.bias())
                               << kDoubleFormat.fraction_bits);
}

double read_sum(u64 bits, ptx::Type type) {
  return type == ptx::Type::f16 ? half_to_float(static_cast<u16>(bits))
                                : from_word<float>(static_cast<u32>(bits));
}

// f32 sums are cut off, unless they overflow.
u32 cut_to_single(double sum) {
  const auto nearest = static_cast<float>(sum);
  const bool overshot = std::abs(double{nearest}) > std::abs(sum) && std::abs(sum) < 0x1p128;
  return to_word(with_hardware_nan(nearest)) - (overshot ? 1 : 0);
}

// A result of zero is never negative.
u64 write_sum(double sum, ptx::Type type) {
  const u64 bits = type == ptx::Type::f16 ? encode(kHalfFormat, sum) : cut_to_single(sum);
  return bits == format_of(type).sign() ? 0 : bits;
}

void convert_accumulator(Matrices& matrices, ptx::Type from, ptx::Type to) {
  if (from == to) return;
  for (unsigned i = 0; i < unsigned{matrices.shape.m} * matrices.shape.n; ++i) {
    matrices.accumulator[i] =
        encode(format_of(to), decode(format_of(from), matrices.accumulator[i]));
  }
}

struct Block {
  const Factors& a;
  unsigned a_first;
  const Factors& b;
  unsigned b_first;
  unsigned b_stride;
  unsigned length;
};

void accumulate(const Block& block, u64* accumulators, ptx::Type type) {
  std::array<int, kStrip> largest;
  for (unsigned j = 0; j < kStrip; ++j) largest[j] = exponent_of(format_of(type), accumulators[j]);
  for (unsigned i = 0; i < block.length; ++i) {
    const int* b = &block.b.exponents[block.b_first + i * block.b_stride];
    const int a = block.a.exponents[block.a_first + i];
    for (unsigned j = 0; j < kStrip; ++j) largest[j] = std::max(largest[j], a + b[j]);
  }
  std::array<double, kStrip> scales;
  std::array<double, kStrip> sums;
  for (unsigned j = 0; j < kStrip; ++j) {
    scales[j] = power_of_two(kKeptBits - largest[j]);
    sums[j] = std::trunc(read_sum(accumulators[j], type) * scales[j]);
  }
  for (unsigned i = 0; i < block.length; ++i) {
    const double* b = &block.b.values[block.b_first + i * block.b_stride];
    const double a = block.a.values[block.a_first + i];
    for (unsigned j = 0; j < kStrip; ++j) sums[j] += std::trunc(a * b[j] * scales[j]);
  }
  for (unsigned j = 0; j < kStrip; ++j) accumulators[j] = write_sum(sums[j] / scales[j], type);
}

void multiply_blocks(Matrices& matrices, ptx::Type input, ptx::Type c_type, ptx::Type d_type,
                     unsigned block) {
  const auto [m, n, k] = matrices.shape;
  Factors a;
  Factors b;
  read_factors(a, matrices.a, unsigned{m} * k, input);
  read_factors(b, matrices.b, unsigned{k} * n, input);
  const ptx::Type sum_type = c_type == d_type ? c_type : ptx::Type::f32;
  convert_accumulator(matrices, c_type, sum_type);
  for (unsigned first = 0; first < k; first += block) {
    for (unsigned row = 0; row < m; ++row) {
      for (unsigned column = 0; column < n; column += kStrip) {
        accumulate({a, row * k + first, b, first * n + column, n, block},
                   &matrices.accumulator[row * n + column], sum_type);
      }
    }
  }
  convert_accumulator(matrices, sum_type, d_type);
}

}  // namespace

void multiply_floats(Matrices& matrices, ptx::Type input, ptx::Type c_type, ptx::Type d_type,
                     unsigned block) {
  fastest<multiply_blocks>()(matrices, input, c_type, d_type, block);
}

void multiply_doubles(Matrices& matrices) {
  const auto [m, n, k] = matrices.shape;
  for (unsigned cell = 0; cell < unsigned{m} * n; ++cell) {
    auto sum = from_word<double>(matrices.accumulator[cell]);
    for (unsigned i = 0; i < k; ++i) {
      const auto a = from_word<double>(matrices.a[cell / n * k + i]);
      const auto b = from_word<double>(matrices.b[i * n + cell % n]);
      sum = with_hardware_nan(std::fma(a, b, sum), b, sum, a);
    }
    matrices.accumulator[cell] = to_word(sum);
  }
}

void multiply_integers(Matrices& matrices, bool saturates) {
  const auto [m, n, k] = matrices.shape;
  for (unsigned cell = 0; cell < unsigned{m} * n; ++cell) {
    auto sum = static_cast<u64>(extend(matrices.accumulator[cell], 32, true));
    for (unsigned i = 0; i < k; ++i)
      sum += matrices.a[cell / n * k + i] * matrices.b[i * n + cell % n];
    matrices.accumulator[cell] =
        saturates ? static_cast<u64>(saturate(static_cast<s64>(sum), 32, true)) : sum;
  }
}

}  // namespace warpschool::machine::isa
