// The functions of vectors. As in BLAS, a length below one means that there is nothing to do.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "simulator/runtime/blas/algebra.h"
#include "simulator/runtime/blas/call.h"

namespace warpschool::runtime {
namespace blas {
namespace {

using enum Type;
using Values = std::vector<double>;

uint64_t length_of(Call& call) {
  call.handle();
  return std::max(call.next<int32_t>(), 0);
}

// A function of one vector also does nothing if its stride is below one.
Matrix only_vector(Call& call, Type type, uint64_t length) {
  Matrix x = call.vector("x", type, length);
  if (x.is_reversed || x.step == 0) x.stored_columns = 0;
  return x;
}

template <Type kType>
void axpy(Call& call) {
  const uint64_t length = length_of(call);
  const Scalar alpha = call.scalar("alpha", call.next(), kType);
  const Matrix x = call.vector("x", kType, length);
  const Matrix y = call.vector("y", kType, length);
  call.submit([=](Job& job) { add(job, job.value_of(alpha), x, 1, y, y); });
}

template <Type kType>
void scale(Call& call) {
  const uint64_t length = length_of(call);
  const Scalar alpha = call.scalar("alpha", call.next(), kType);
  const Matrix x = only_vector(call, kType, length);
  call.submit([=](Job& job) { add(job, job.value_of(alpha), x, 0, x, x); });
}

template <Type kType>
void copy_vector(Call& call) {
  const uint64_t length = length_of(call);
  const Matrix x = call.vector("x", kType, length);
  const Matrix y = call.vector("y", kType, length);
  call.submit([=](Job& job) { add(job, 1, x, 0, y, y); });
}

Values values_of(Job& job, const Matrix& vector) {
  return job.can_reach(vector) ? job.load<double>(vector) : Values();
}

// The result goes where the handle's scalars are. If that is the host, the call waits for it.
void reduce(Call& call, Type type, const std::function<double(Job&)>& compute) {
  const Matrix result = vector_of("result", call.next(), type, 1, 1);
  if (result.start == 0)
    throw Failure(BlasStatus::kInvalidValue, say<"blas.null(name)">(result.name));
  if (call.has_scalars_on_device()) {
    return call.submit([=](Job& job) {
      const double value = compute(job);
      if (job.can_reach(result, machine::AccessKind::kStore)) job.store(result, Values{value});
    });
  }
  call.context.captures.check_wait(call.stream());
  std::array<std::byte, sizeof(double)> bytes{};
  call.submit([&](Job& job) { encode(type, compute(job), bytes.data()); });
  call.context.wait_for(call.stream());
  call.context.write(result.start, std::span(bytes).first(size_of(type)));
}

template <Type kType>
void dot(Call& call) {
  const uint64_t length = length_of(call);
  const Matrix x = call.vector("x", kType, length);
  const Matrix y = call.vector("y", kType, length);
  reduce(call, kType, [=](Job& job) {
    const Values left = values_of(job, x);
    const Values right = values_of(job, y);
    if (left.size() != right.size()) return 0.0;
    return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
  });
}

double norm(const Values& sizes) {
  return std::sqrt(std::inner_product(sizes.begin(), sizes.end(), sizes.begin(), 0.0));
}

double sum(const Values& sizes) { return std::accumulate(sizes.begin(), sizes.end(), 0.0); }

// From 1, as in Fortran.
template <bool kLargest>
double place_of_extreme(const Values& sizes) {
  const auto found = kLargest ? std::ranges::max_element(sizes) : std::ranges::min_element(sizes);
  return sizes.empty() ? 0 : static_cast<double>(found - sizes.begin() + 1);
}

// `kCompute` is given the absolute values.
template <Type kType, double (*kCompute)(const Values&), Type kResult = kType>
void reduction(Call& call) {
  const Matrix x = only_vector(call, kType, length_of(call));
  reduce(call, kResult, [=](Job& job) {
    Values sizes = values_of(job, x);
    for (double& size : sizes) size = std::abs(size);
    return kCompute(sizes);
  });
}

}  // namespace
}  // namespace blas

std::vector<Function> blas_vector_functions() {
  using namespace blas;
  return {
      routine<axpy<kFloat>>("cublasSaxpy_v2"),
      routine<axpy<kDouble>>("cublasDaxpy_v2"),
      routine<scale<kFloat>>("cublasSscal_v2"),
      routine<scale<kDouble>>("cublasDscal_v2"),
      routine<copy_vector<kFloat>>("cublasScopy_v2"),
      routine<copy_vector<kDouble>>("cublasDcopy_v2"),
      routine<dot<kFloat>>("cublasSdot_v2"),
      routine<dot<kDouble>>("cublasDdot_v2"),
      routine<reduction<kFloat, norm>>("cublasSnrm2_v2"),
      routine<reduction<kDouble, norm>>("cublasDnrm2_v2"),
      routine<reduction<kFloat, sum>>("cublasSasum_v2"),
      routine<reduction<kDouble, sum>>("cublasDasum_v2"),
      routine<reduction<kFloat, place_of_extreme<true>, kInt32>>("cublasIsamax_v2"),
      routine<reduction<kDouble, place_of_extreme<true>, kInt32>>("cublasIdamax_v2"),
      routine<reduction<kFloat, place_of_extreme<false>, kInt32>>("cublasIsamin_v2"),
      routine<reduction<kDouble, place_of_extreme<false>, kInt32>>("cublasIdamin_v2"),
  };
}

}  // namespace warpschool::runtime
