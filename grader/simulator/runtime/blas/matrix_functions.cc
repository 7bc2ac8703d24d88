// The many spellings of a matrix product, and the other functions of matrices.
#include <algorithm>

#include "simulator/runtime/blas/algebra.h"
#include "simulator/runtime/blas/call.h"

namespace warpschool::runtime {
namespace blas {
namespace {

using enum Type;

enum class Batch : uint8_t { kNone, kStrided, kListed };
// What the arguments say of types: nothing, each matrix's, or also the compute type.
enum class Typing : uint8_t { kFixed, kOfMatrices, kAll };

struct Operand {
  Matrix matrix;       // For a list, `start` is that of the pointers.
  int64_t stride = 0;  // In elements.
};

Type next_type(Call& call) {
  const auto type = call.next<Type>();
  if (std::ranges::count(std::array{kFloat, kDouble, kHalf, kInt8, kInt32, kBfloat}, type) == 0)
    throw Halt(results::FindingKind::kUnsupported, say<"unsupported.cublas_type">());
  return type;
}

// That of alpha and beta, from a cublasComputeType_t. C code may still pass a cudaDataType.
Type scale_type_of(int32_t compute) {
  if (compute == 64 || compute == 65 || compute == 2) return kHalf;
  if (compute == 70 || compute == 71 || compute == 1) return kDouble;
  if (compute == 72 || compute == 73 || compute == 10) return kInt32;
  if (compute != 0 && compute != 68 && compute != 69 && (compute < 74 || compute > 78))
    throw Failure(BlasStatus::kNotSupported, say<"blas.types">());
  return kFloat;
}

void check_types(Type scale, Type a, Type b, Type c) {
  const bool is_short = a == kHalf || a == kBfloat;
  const bool fits = scale == kFloat
                        ? (c == kFloat && a != kDouble && a != kInt32) || (is_short && c == a)
                    : scale == kInt32 ? a == kInt8 && c == kInt32
                                      : a == scale && c == scale;
  if (a != b || !fits) throw Failure(BlasStatus::kNotSupported, say<"blas.types">());
}

// Stops at the first product with an operand that it cannot reach: the count may be far too large.
void multiply_batch(Job& job, double alpha, double beta, const std::array<Operand, 3>& operands,
                    Batch batch, uint64_t count) {
  constexpr double kCostOfEach = 10'000;  // Multiplications.
  std::array<std::vector<double>, 3> lists;
  for (size_t which = 0; which < lists.size() && batch == Batch::kListed; ++which) {
    const Matrix& first = operands[which].matrix;
    const Matrix list = vector_of(first.name, first.start, kPointer, count, 1);
    if (!job.can_reach(list)) return;
    lists[which] = job.load<double>(list);
  }
  if (batch == Batch::kStrided && operands[2].stride == 0) check_repetitions(count);
  const auto member = [&](size_t which, uint64_t i) {
    Matrix matrix = operands[which].matrix;
    matrix.start = batch == Batch::kListed
                       ? static_cast<Address>(lists[which][i])
                       : matrix.start + i * operands[which].stride * size_of(matrix.type);
    return matrix;
  };
  for (uint64_t i = 0; i < count && !job.has_missed(); ++i) {
    job.charge(kCostOfEach);
    multiply(job, alpha, member(0, i), member(1, i), beta, member(2, i));
  }
}

void any_gemm(Call& call, Type type, Batch batch, Typing typing) {
  call.handle();
  const bool transposes_a = call.transposes("transa");
  const bool transposes_b = call.transposes("transb");
  const uint64_t m = call.count("m");
  const uint64_t n = call.count("n");
  const uint64_t k = call.count("k");
  const auto operand = [&](std::string_view name, std::string_view leading, uint64_t rows,
                           uint64_t columns, bool is_transposed) {
    Matrix matrix{.name = name, .start = call.next(), .is_transposed = is_transposed};
    matrix.type = typing == Typing::kFixed ? type : next_type(call);
    matrix = call.shaped(matrix, leading, rows, columns);
    return Operand{matrix, batch == Batch::kStrided ? call.next<int64_t>() : 0};
  };
  const Address alpha_pointer = call.next();
  const Operand a = operand("A", "lda", m, k, transposes_a);
  const Operand b = operand("B", "ldb", k, n, transposes_b);
  const Address beta_pointer = call.next();
  const Operand c = operand("C", "ldc", m, n, false);
  const uint64_t count = batch == Batch::kNone ? 1 : call.count("batchCount");
  const Type scale = typing == Typing::kAll ? scale_type_of(call.next<int32_t>()) : type;
  check_types(scale, a.matrix.type, b.matrix.type, c.matrix.type);
  if (m == 0 || n == 0 || count == 0) return;

  const Scalar alpha = call.scalar("alpha", alpha_pointer, scale);
  const Scalar beta = call.scalar("beta", beta_pointer, scale);
  call.submit([=](Job& job) {
    multiply_batch(job, job.value_of(alpha), job.value_of(beta), {a, b, c}, batch, count);
  });
}

template <Type kType, Batch kBatch = Batch::kNone, Typing kTyping = Typing::kFixed>
void gemm(Call& call) {
  any_gemm(call, kType, kBatch, kTyping);
}

template <Type kType>
void gemv(Call& call) {
  call.handle();
  const bool transposes = call.transposes("trans");
  const uint64_t m = call.count("m");
  const uint64_t n = call.count("n");
  const Scalar alpha = call.scalar("alpha", call.next(), kType);
  Matrix a = call.matrix("A", "lda", kType, m, n);
  a.is_transposed = transposes;
  const Matrix x = call.vector("x", kType, a.columns());
  const Scalar beta = call.scalar("beta", call.next(), kType);
  const Matrix y = call.vector("y", kType, a.rows());
  if (a.size() == 0) return;
  call.submit([=](Job& job) { multiply(job, job.value_of(alpha), a, x, job.value_of(beta), y); });
}

template <Type kType>
void ger(Call& call) {
  call.handle();
  const uint64_t m = call.count("m");
  const uint64_t n = call.count("n");
  const Scalar alpha = call.scalar("alpha", call.next(), kType);
  const Matrix x = call.vector("x", kType, m);
  const Matrix y = call.vector("y", kType, n);
  const Matrix a = call.matrix("A", "lda", kType, m, n);
  call.submit([=](Job& job) { multiply(job, job.value_of(alpha), x, y.transposed(), 1, a); });
}

template <Type kType>
void geam(Call& call) {
  call.handle();
  const bool transposes_a = call.transposes("transa");
  const bool transposes_b = call.transposes("transb");
  const uint64_t m = call.count("m");
  const uint64_t n = call.count("n");
  const Scalar alpha = call.scalar("alpha", call.next(), kType);
  const Matrix a = call.matrix("A", "lda", kType, m, n, transposes_a);
  const Scalar beta = call.scalar("beta", call.next(), kType);
  const Matrix b = call.matrix("B", "ldb", kType, m, n, transposes_b);
  const Matrix c = call.matrix("C", "ldc", kType, m, n);
  call.submit([=](Job& job) { add(job, job.value_of(alpha), a, job.value_of(beta), b, c); });
}

}  // namespace
}  // namespace blas

std::vector<Function> blas_matrix_functions() {
  using namespace blas;
  return {
      routine<gemm<kFloat>>("cublasSgemm_v2"),
      routine<gemm<kDouble>>("cublasDgemm_v2"),
      routine<gemm<kHalf>>("cublasHgemm"),
      routine<gemm<kFloat, Batch::kNone, Typing::kOfMatrices>>("cublasSgemmEx"),
      routine<gemm<kFloat, Batch::kNone, Typing::kAll>>("cublasGemmEx"),
      routine<gemm<kFloat, Batch::kStrided>>("cublasSgemmStridedBatched"),
      routine<gemm<kDouble, Batch::kStrided>>("cublasDgemmStridedBatched"),
      routine<gemm<kHalf, Batch::kStrided>>("cublasHgemmStridedBatched"),
      routine<gemm<kFloat, Batch::kStrided, Typing::kAll>>("cublasGemmStridedBatchedEx"),
      routine<gemm<kFloat, Batch::kListed>>("cublasSgemmBatched"),
      routine<gemm<kDouble, Batch::kListed>>("cublasDgemmBatched"),
      routine<gemm<kHalf, Batch::kListed>>("cublasHgemmBatched"),
      routine<gemm<kFloat, Batch::kListed, Typing::kAll>>("cublasGemmBatchedEx"),
      routine<gemv<kFloat>>("cublasSgemv_v2"),
      routine<gemv<kDouble>>("cublasDgemv_v2"),
      routine<ger<kFloat>>("cublasSger_v2"),
      routine<ger<kDouble>>("cublasDger_v2"),
      routine<geam<kFloat>>("cublasSgeam"),
      routine<geam<kDouble>>("cublasDgeam"),
  };
}

}  // namespace warpschool::runtime
