#pragma once

#include <cstddef>

namespace warpschool::runtime::blas {

// c += a * b, for dense m x k and k x n matrices stored by columns. Each sum is made of fused
// multiply-adds in the order of k, so it equals that of a plain kernel to the last bit.
void add_product(const float* a, const float* b, float* c, size_t m, size_t n, size_t k);
void add_product(const double* a, const double* b, double* c, size_t m, size_t n, size_t k);

}  // namespace warpschool::runtime::blas
