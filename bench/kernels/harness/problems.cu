#include <cmath>

#include "expected.h"

namespace {

constexpr float kGain = 1.5f;

double silu(double x) { return x / (1 + std::exp(-x)); }
double chain(double x, double y) { return std::fmin(std::fmax(x * kGain + y, 0) * x, 6); }

double apply(Operator op, double x, double y) {
  if (op == kMultiply) return x * y;
  if (op == kSumOfSquares) return x * x + y * y;
  if (op == kAddRelu) return std::fmax(x + y, 0);
  if (op == kSwiglu) return silu(x) * y;
  if (op == kNormalise) return y > 0 ? std::abs(x) / std::sqrt(y) : 0;
  return x * std::sin(y) + std::cos(y);
}

// The sum of term(element) over each row.
template <class T, class Term>
std::vector<double> row_sums(const Array<T>& x, int cols, Term term) {
  std::vector<double> sums(x.size() / cols);
  for (size_t i = 0; i < x.size(); ++i) sums[i / cols] += term(x[i]);
  return sums;
}

}  // namespace

Problem fill_problem(Fill* entry, int n, int shift) {
  const Floats out(n, shift);
  return problem(
      out, 4.0 * n, [=] { entry(out.device(), 3.25f, n); }, [](size_t) { return Expected{3.25}; });
}

Problem copy_problem(Unary* entry, int n, int shift) {
  const Floats x = Floats::random(n, shift), out(n, shift);
  return problem(
      out, 8.0 * n, [=] { entry(x.device(), out.device(), n); },
      [=](size_t i) { return Expected{x[i]}; });
}

// Only y is shifted: one unaligned array must be enough to rule out wide accesses.
Problem add_problem(Add* entry, int n, int shift) {
  const Floats x = Floats::random(n, 0), y = Floats::random(n, shift), out(n, 0);
  return problem(
      out, 12.0 * n, [=] { entry(x.device(), y.device(), out.device(), n); },
      [=](size_t i) { return relative(x[i] + y[i], 1e-7); });
}

Problem silu_problem(Unary* entry, int n, int shift) {
  const Floats x = Floats::random(n, shift, -20, 20), out(n, shift);
  return problem(
      out, 8.0 * n, [=] { entry(x.device(), out.device(), n); },
      [=](size_t i) { return relative(silu(x[i]), 5e-6); });
}

Problem elementwise_problem(Operator op, int n, int max_blocks, int shift) {
  const Floats x = Floats::random(n, shift), y = Floats::random(n, shift), out(n, shift);
  return problem(
      out, 12.0 * n,
      [=] { launch_elementwise(op, x.device(), y.device(), out.device(), n, max_blocks); },
      [=](size_t i) {
        const double value = apply(op, x[i], y[i]);
        return Expected{value, 1e-6 * (1 + std::abs(value))};
      });
}

Problem fused_problem(Fused* entry, int n, int shift) {
  const Floats x = Floats::random(n, shift, -3, 3), y = Floats::random(n, shift), out(n, shift);
  return problem(
      out, 12.0 * n, [=] { entry(x.device(), y.device(), kGain, out.device(), n); },
      [=](size_t i) {
        return Expected{chain(x[i], y[i]), 2e-6};
      });
}

Problem fused_change_problem(int n, int shift) {
  const Floats x = Floats::random(n, shift, -3, 3), y = Floats::random(n, shift), out(n, shift);
  return problem(
      out, 12.0 * n, [=] { launch_fused_change(x.device(), y.device(), kGain, out.device(), n); },
      [=](size_t i) {
        return Expected{chain(x[i], y[i]) - (i > 0 ? chain(x[i - 1], y[i - 1]) : 0), 4e-6};
      });
}

Problem sum_problem(Unary* entry, int n, int shift) {
  const Floats x = Floats::random(n, shift), out(1, shift);
  return problem(
      out, 4.0 * n, [=] { entry(x.device(), out.device(), n); },
      [=](size_t) {
        Expected sum{0, 2e-5 * std::sqrt(n)};
        for (size_t i = 0; i < x.size(); ++i) sum.value += x[i];
        return sum;
      });
}

Problem transpose_problem(Rows* entry, int rows, int cols, int shift) {
  const Floats in = Floats::random(area(rows, cols), shift), out(in.size(), shift);
  return problem(
      out, 8.0 * in.size(), [=] { entry(in.device(), out.device(), rows, cols); },
      [=](size_t i) { return Expected{in[i % rows * cols + i / rows]}; });
}

// The exponential of any input overflows a float, unless the row's maximum is taken off first.
Problem softmax_problem(int rows, int cols, int shift) {
  const Floats x = Floats::random(area(rows, cols), shift, 100, 110), out(x.size(), shift);
  const std::vector<double> sums = row_sums(x, cols, [](double v) { return std::exp(v); });
  return problem(
      out, 8.0 * x.size(), [=] { launch_softmax(x.device(), out.device(), rows, cols); },
      [=](size_t i) { return relative(std::exp(x[i]) / sums[i / cols], 5e-6); });
}

Problem rmsnorm_problem(int rows, int cols, int shift) {
  const float eps = 0.01f;  // Large enough to be missed.
  const Halves x = Halves::random(area(rows, cols), shift), out(x.size(), shift);
  const Halves weight = Halves::random(cols, shift);
  const std::vector<double> sums = row_sums(x, cols, [](double v) { return v * v; });
  return problem(
      out, 4.0 * x.size(),
      [=] { launch_rmsnorm(x.device(), weight.device(), out.device(), rows, cols, eps); },
      [=](size_t i) {
        const double value = x[i] / std::sqrt(sums[i / cols] / cols + eps) * weight[i % cols];
        return Expected{value, 5e-4 * std::abs(value) + 1e-7};
      });
}
