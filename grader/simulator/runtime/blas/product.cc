#include "simulator/runtime/blas/product.h"

#include <algorithm>
#include <cmath>

namespace warpschool::runtime::blas {
namespace {

// A panel of `a` stays in the cache while every column of `c` passes.
constexpr size_t kPanelRows = 512;
constexpr size_t kPanelColumns = 64;

template <typename Number>
[[gnu::always_inline]] inline void add_by_panels(const Number* __restrict a,
                                                 const Number* __restrict b, Number* __restrict c,
                                                 size_t m, size_t n, size_t k) {
  for (size_t top = 0; top < m; top += kPanelRows) {
    const size_t bottom = std::min(top + kPanelRows, m);
    for (size_t left = 0; left < k; left += kPanelColumns) {
      for (size_t column = 0; column < n; ++column) {
        for (size_t inner = left; inner < std::min(left + kPanelColumns, k); ++inner) {
          const Number factor = b[column * k + inner];
          for (size_t row = top; row < bottom; ++row)
            c[column * m + row] = std::fma(a[inner * m + row], factor, c[column * m + row]);
        }
      }
    }
  }
}

#if defined(__x86_64__)
template <typename Number>
[[gnu::target("avx2,fma")]] void add_with_vectors(const Number* a, const Number* b, Number* c,
                                                  size_t m, size_t n, size_t k) {
  add_by_panels(a, b, c, m, n, k);
}
#endif

template <typename Number>
void add_on_this_processor(const Number* a, const Number* b, Number* c, size_t m, size_t n,
                           size_t k) {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    return add_with_vectors(a, b, c, m, n, k);
#endif
  add_by_panels(a, b, c, m, n, k);
}

}  // namespace

void add_product(const float* a, const float* b, float* c, size_t m, size_t n, size_t k) {
  add_on_this_processor(a, b, c, m, n, k);
}

void add_product(const double* a, const double* b, double* c, size_t m, size_t n, size_t k) {
  add_on_this_processor(a, b, c, m, n, k);
}

}  // namespace warpschool::runtime::blas
