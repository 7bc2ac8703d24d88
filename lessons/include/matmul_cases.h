// What the cases.cc of the lessons on matrix products share. Kernels have no use for it.
#pragma once

#include <warpschool/lesson.h>

namespace warpschool::lesson {

// The factors `a`, which is m x k, and `b`, which is k x n, with the sizes of the case's params.
template <class T>
struct Factors {
  explicit Factors(Case& c)
      : m(c.integer("m")),
        n(c.integer("n")),
        k(c.integer("k")),
        a(matrix(c, "a", m, k)),
        b(matrix(c, "b", k, n)) {}

  // Element `index` of a b, as float sums give it in any order.
  Expected product(size_t index) const {
    const size_t row = index / n;
    const size_t col = index % n;
    double sum = 0;
    for (size_t depth = 0; depth < k; ++depth) sum += a[row * k + depth] * b[depth * n + col];
    return rounded(sum, 2 + std::sqrt(k), static_cast<double>(k));
  }

  // TF32 shows only as poor rounding, whose cause the results alone do not tell.
  void name_tf32(Case& c, const Buffer<float>& results) const {
    if (!c.simulated() || c.measure("executed('*mma*tf32*')") == 0) return;
    const std::vector<float> values = c.read(results);
    double worst = 0;  // In units of the error that is allowed.
    for (size_t i = 0; i < values.size(); ++i) {
      const Expected wanted = product(i);
      worst = std::fmax(worst, std::abs(values[i] - wanted.value) / wanted.error);
    }
    c.require(
        worst <= 1, "the product was done in TF32, which keeps 11 of a float's 24 bits",
        "Tensor cores drop a float's last bits. In Triton, `input_precision` decides whether they "
        "are used.");
  }

  size_t m, n, k;
  Buffer<T> a, b;

 private:
  // No element is near zero, so that one lost term is far outside the tolerance.
  static Buffer<T> matrix(Case& c, const std::string& name, size_t rows, size_t cols) {
    std::vector<T> values(rows * cols);
    for (T& value : values) {
      const double draw = c.uniform(-0.5, 0.5);
      value = static_cast<T>(draw + std::copysign(0.5, draw));
    }
    return c.input(name, std::move(values), {.columns = cols});
  }
};

}  // namespace warpschool::lesson
