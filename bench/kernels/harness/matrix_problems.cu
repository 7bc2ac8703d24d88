// The problems that arithmetic bounds: matrix products and attention.
#include <algorithm>

#include "expected.h"

namespace {

// Element i of A B. Float sums err in proportion to the sizes of their terms.
template <class T>
Expected product_at(const Array<T>& a, const Array<T>& b, Shape shape, size_t i) {
  Expected sum{0};
  for (size_t k = 0; k < shape.k; ++k) {
    const double term = a[i / shape.n * shape.k + k] * b[k * shape.n + i % shape.n];
    sum.value += term;
    sum.error += 1e-6 * std::abs(term);
  }
  return sum;
}

Problem bound_by_arithmetic(Problem problem, Shape shape) {
  problem.flops = 2.0 * shape.m * shape.n * shape.k;
  return problem;
}

// The softmax of one query's scores, over the keys that it sees. Rows count through all heads.
std::vector<double> weights_of(const Halves& q, const Halves& k, Heads heads, bool causal,
                               size_t row) {
  const size_t first_key = row - row % heads.length;
  std::vector<double> weights(causal ? row - first_key + 1 : heads.length);
  for (size_t key = 0; key < weights.size(); ++key) {
    for (int i = 0; i < heads.size; ++i) {
      weights[key] += q[row * heads.size + i] * k[(first_key + key) * heads.size + i];
    }
  }
  const double largest = *std::max_element(weights.begin(), weights.end());
  double total = 0;
  for (double& weight : weights) {
    weight = std::exp((weight - largest) / std::sqrt(heads.size));
    total += weight;
  }
  for (double& weight : weights) weight /= total;
  return weights;
}

}  // namespace

Problem matmul_problem(Matmul* entry, Shape shape, int shift) {
  const Floats a = Floats::random(area(shape.m, shape.k), shift);
  const Floats b = Floats::random(area(shape.k, shape.n), shift);
  const Floats c(area(shape.m, shape.n), shift);
  const auto launch = [=] { entry(a.device(), b.device(), c.device(), shape.m, shape.n, shape.k); };
  const auto expected_at = [=](size_t i) { return product_at(a, b, shape, i); };
  return bound_by_arithmetic(problem(c, 0, launch, expected_at), shape);
}

Problem matmul_half_problem(MatmulHalf* entry, Shape shape, bool with_bias, int shift) {
  const Halves a = Halves::random(area(shape.m, shape.k), shift);
  const Halves b = Halves::random(area(shape.k, shape.n), shift);
  const Halves bias = Halves::random(shape.n, shift), c(area(shape.m, shape.n), shift);
  const auto launch = [=] {
    entry(a.device(), b.device(), with_bias ? bias.device() : nullptr, c.device(), shape.m, shape.n,
          shape.k);
  };
  const auto expected_at = [=](size_t i) {
    Expected sum = product_at(a, b, shape, i);
    if (with_bias) sum.value = std::fmax(sum.value + bias[i % shape.n], 0);
    sum.error += 5e-4 * std::abs(sum.value) + 1e-7;  // Rounding to half.
    return sum;
  };
  return bound_by_arithmetic(problem(c, 0, launch, expected_at), shape);
}

Problem attention_problem(Attention* entry, Heads heads, bool causal, float spread, int shift) {
  const size_t count = area(heads.count * heads.length, heads.size);
  const Halves q = Halves::random(count, shift, -spread, spread);
  const Halves k = Halves::random(count, shift, -spread, spread);
  const Halves v = Halves::random(count, shift), out(count, shift);
  const auto launch = [=] {
    entry(q.device(), k.device(), v.device(), out.device(), heads.count, heads.length, heads.size,
          causal);
  };
  const auto expected_at = [=, row = SIZE_MAX, weights = std::vector<double>()](size_t i) mutable {
    if (row != i / heads.size) {
      row = i / heads.size;
      weights = weights_of(q, k, heads, causal, row);
    }
    const size_t first = (row - row % heads.length) * heads.size + i % heads.size;
    Expected sum{0, 1e-5};
    for (size_t key = 0; key < weights.size(); ++key) {
      const double term = weights[key] * v[first + key * heads.size];
      sum.value += term;
      sum.error += 6e-4 * std::abs(term);  // Each weight is rounded to half,
    }
    sum.error += 5e-4 * std::abs(sum.value);  // and so is the result.
    return sum;
  };
  Problem attention = problem(out, 0, launch, expected_at);
  attention.flops = (causal ? 2.0 : 4.0) * count * heads.length;
  return attention;
}
