#pragma once

#include <array>
#include <cstdint>

// The functions of cuBLAS that the stand-in has. They take more arguments than a message holds, so
// the only word of such a call is the address of its BlasWords.
// clang-format off
#define WARPSCHOOL_BLAS_FUNCTIONS(X) \
  X(cublasCreate_v2) X(cublasDestroy_v2) X(cublasGetVersion_v2) X(cublasSetWorkspace_v2) \
  X(cublasSetStream_v2) X(cublasGetStream_v2) X(cublasSetMathMode) X(cublasGetMathMode) \
  X(cublasSetPointerMode_v2) X(cublasGetPointerMode_v2) \
  X(cublasSetAtomicsMode) X(cublasGetAtomicsMode) \
  X(cublasSetVector) X(cublasGetVector) X(cublasSetVectorAsync) X(cublasGetVectorAsync) \
  X(cublasSetMatrix) X(cublasGetMatrix) X(cublasSetMatrixAsync) X(cublasGetMatrixAsync) \
  X(cublasSgemm_v2) X(cublasDgemm_v2) X(cublasHgemm) X(cublasSgemmEx) X(cublasGemmEx) \
  X(cublasSgemmStridedBatched) X(cublasDgemmStridedBatched) X(cublasHgemmStridedBatched) \
  X(cublasGemmStridedBatchedEx) \
  X(cublasSgemmBatched) X(cublasDgemmBatched) X(cublasHgemmBatched) X(cublasGemmBatchedEx) \
  X(cublasSgemv_v2) X(cublasDgemv_v2) X(cublasSger_v2) X(cublasDger_v2) \
  X(cublasSgeam) X(cublasDgeam) \
  X(cublasSaxpy_v2) X(cublasDaxpy_v2) X(cublasSscal_v2) X(cublasDscal_v2) \
  X(cublasScopy_v2) X(cublasDcopy_v2) X(cublasSdot_v2) X(cublasDdot_v2) \
  X(cublasSnrm2_v2) X(cublasDnrm2_v2) X(cublasSasum_v2) X(cublasDasum_v2) \
  X(cublasIsamax_v2) X(cublasIdamax_v2) X(cublasIsamin_v2) X(cublasIdamin_v2)
// clang-format on

namespace warpschool::protocol {

using BlasWords = std::array<uint64_t, 24>;

// The values of cublasStatus_t that the stand-in returns. Any other value may be cast to it.
enum class BlasStatus : int32_t {
  kSuccess = 0,
  kNotInitialized = 1,
  kInvalidValue = 7,
  kMappingError = 11,
  kExecutionFailed = 13,
  kNotSupported = 15,
};

// What cublasGetStatusName and cublasGetStatusString return.
const char* name_of(BlasStatus status);
const char* text_of(BlasStatus status);

}  // namespace warpschool::protocol
