#include "simulator/runtime/blas/algebra.h"

#include "simulator/runtime/blas/product.h"

namespace warpschool::runtime::blas {
namespace {

bool needs_double(const Matrix& result) {
  return result.type == Type::kDouble || result.type == Type::kInt32;
}

template <typename Number>
void add_term(Job& job, double factor, const Matrix& term, bool is_old_result,
              std::vector<Number>& sum) {
  if (factor == 0 || !job.can_reach(term)) return;
  const std::vector<Number> values = job.load<Number>(term, is_old_result);
  for (size_t i = 0; i < sum.size(); ++i) sum[i] = static_cast<Number>(sum[i] + factor * values[i]);
}

template <typename Number>
void multiply_as(Job& job, double alpha, const Matrix& a, const Matrix& b, double beta,
                 const Matrix& c) {
  std::vector<Number> result(c.size());
  if (alpha != 0 && job.can_reach(a) && job.can_reach(b)) {
    job.charge(static_cast<double>(c.size()) * static_cast<double>(a.columns()));
    const std::vector<Number> left = job.load<Number>(a);
    const std::vector<Number> right = job.load<Number>(b);
    add_product(left.data(), right.data(), result.data(), c.rows(), c.columns(), a.columns());
    for (Number& value : result) value *= static_cast<Number>(alpha);
  }
  add_term(job, beta, c, true, result);
  job.store(c, result);
}

template <typename Number>
void add_as(Job& job, double alpha, const Matrix& a, double beta, const Matrix& b,
            const Matrix& c) {
  job.charge(static_cast<double>(c.size()));
  std::vector<Number> result(c.size());
  add_term(job, beta, b, false, result);
  add_term(job, alpha, a, false, result);
  job.store(c, result);
}

}  // namespace

void multiply(Job& job, double alpha, const Matrix& a, const Matrix& b, double beta,
              const Matrix& c) {
  if (c.size() == 0 || !job.can_reach(c, machine::AccessKind::kStore)) return;
  (needs_double(c) ? multiply_as<double> : multiply_as<float>)(job, alpha, a, b, beta, c);
}

void add(Job& job, double alpha, const Matrix& a, double beta, const Matrix& b, const Matrix& c) {
  if (c.size() == 0 || !job.can_reach(c, machine::AccessKind::kStore)) return;
  (needs_double(c) ? add_as<double> : add_as<float>)(job, alpha, a, beta, b, c);
}

}  // namespace warpschool::runtime::blas
