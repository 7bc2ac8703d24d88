#pragma once

#include "simulator/runtime/blas/job.h"

// The two operations that all but the reductions come down to. An operand whose factor is zero is
// not read. Where one cannot be reached, it counts as zero, so that a mistake has no sequel.
namespace warpschool::runtime::blas {

// c = alpha * a * b + beta * c
void multiply(Job& job, double alpha, const Matrix& a, const Matrix& b, double beta,
              const Matrix& c);

// c = alpha * a + beta * b
void add(Job& job, double alpha, const Matrix& a, double beta, const Matrix& b, const Matrix& c);

}  // namespace warpschool::runtime::blas
