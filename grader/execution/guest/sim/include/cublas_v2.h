// The part of cuBLAS that the simulator has, for a toolkit without cuBLAS. The names, values and
// signatures are those of NVIDIA's interface, so a program builds unchanged with the real header.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime_api.h>
#include <library_types.h>
#include <stdint.h>

// Helper headers test for these.
#define CUBLAS_V2_H_
#define CUBLAS_API_H_
#define CUBLAS_VER_MAJOR (CUDART_VERSION / 1000)
#define CUBLAS_VER_MINOR 0
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VERSION (CUBLAS_VER_MAJOR * 10000)

// clang-format off
typedef struct cublasContext* cublasHandle_t;
typedef cudaDataType cublasDataType_t;
typedef enum {
  CUBLAS_STATUS_SUCCESS, CUBLAS_STATUS_NOT_INITIALIZED, CUBLAS_STATUS_ALLOC_FAILED = 3,
  CUBLAS_STATUS_INVALID_VALUE = 7, CUBLAS_STATUS_ARCH_MISMATCH, CUBLAS_STATUS_MAPPING_ERROR = 11,
  CUBLAS_STATUS_EXECUTION_FAILED = 13, CUBLAS_STATUS_INTERNAL_ERROR, CUBLAS_STATUS_NOT_SUPPORTED,
  CUBLAS_STATUS_LICENSE_ERROR
} cublasStatus_t;
typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C, CUBLAS_OP_HERMITAN = 2 } cublasOperation_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_ATOMICS_NOT_ALLOWED, CUBLAS_ATOMICS_ALLOWED } cublasAtomicsMode_t;
typedef enum {
  CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH,
  CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16
} cublasMath_t;
typedef enum {
  CUBLAS_COMPUTE_16F = 64, CUBLAS_COMPUTE_16F_PEDANTIC, CUBLAS_COMPUTE_32F = 68,
  CUBLAS_COMPUTE_32F_PEDANTIC, CUBLAS_COMPUTE_64F, CUBLAS_COMPUTE_64F_PEDANTIC, CUBLAS_COMPUTE_32I,
  CUBLAS_COMPUTE_32I_PEDANTIC, CUBLAS_COMPUTE_32F_FAST_16F, CUBLAS_COMPUTE_32F_FAST_16BF,
  CUBLAS_COMPUTE_32F_FAST_TF32
} cublasComputeType_t;
typedef enum {
  CUBLAS_GEMM_DEFAULT = -1, CUBLAS_GEMM_DFALT = -1,
  CUBLAS_GEMM_ALGO0, CUBLAS_GEMM_ALGO1, CUBLAS_GEMM_ALGO2, CUBLAS_GEMM_ALGO3,
  CUBLAS_GEMM_ALGO4, CUBLAS_GEMM_ALGO5, CUBLAS_GEMM_ALGO6, CUBLAS_GEMM_ALGO7,
  CUBLAS_GEMM_ALGO8, CUBLAS_GEMM_ALGO9, CUBLAS_GEMM_ALGO10, CUBLAS_GEMM_ALGO11,
  CUBLAS_GEMM_ALGO12, CUBLAS_GEMM_ALGO13, CUBLAS_GEMM_ALGO14, CUBLAS_GEMM_ALGO15,
  CUBLAS_GEMM_ALGO16, CUBLAS_GEMM_ALGO17, CUBLAS_GEMM_ALGO18, CUBLAS_GEMM_ALGO19,
  CUBLAS_GEMM_ALGO20, CUBLAS_GEMM_ALGO21, CUBLAS_GEMM_ALGO22, CUBLAS_GEMM_ALGO23,
  CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99, CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
  CUBLAS_GEMM_ALGO0_TENSOR_OP, CUBLAS_GEMM_ALGO1_TENSOR_OP, CUBLAS_GEMM_ALGO2_TENSOR_OP,
  CUBLAS_GEMM_ALGO3_TENSOR_OP, CUBLAS_GEMM_ALGO4_TENSOR_OP, CUBLAS_GEMM_ALGO5_TENSOR_OP,
  CUBLAS_GEMM_ALGO6_TENSOR_OP, CUBLAS_GEMM_ALGO7_TENSOR_OP, CUBLAS_GEMM_ALGO8_TENSOR_OP,
  CUBLAS_GEMM_ALGO9_TENSOR_OP, CUBLAS_GEMM_ALGO10_TENSOR_OP, CUBLAS_GEMM_ALGO11_TENSOR_OP,
  CUBLAS_GEMM_ALGO12_TENSOR_OP, CUBLAS_GEMM_ALGO13_TENSOR_OP, CUBLAS_GEMM_ALGO14_TENSOR_OP,
  CUBLAS_GEMM_ALGO15_TENSOR_OP,
} cublasGemmAlgo_t;

#define cublasCreate cublasCreate_v2
#define cublasDestroy cublasDestroy_v2
#define cublasGetVersion cublasGetVersion_v2
#define cublasSetWorkspace cublasSetWorkspace_v2
#define cublasSetStream cublasSetStream_v2
#define cublasGetStream cublasGetStream_v2
#define cublasSetPointerMode cublasSetPointerMode_v2
#define cublasGetPointerMode cublasGetPointerMode_v2
#define cublasSgemm cublasSgemm_v2
#define cublasDgemm cublasDgemm_v2
#define cublasSgemv cublasSgemv_v2
#define cublasDgemv cublasDgemv_v2
#define cublasSger cublasSger_v2
#define cublasDger cublasDger_v2
#define cublasSaxpy cublasSaxpy_v2
#define cublasDaxpy cublasDaxpy_v2
#define cublasSscal cublasSscal_v2
#define cublasDscal cublasDscal_v2
#define cublasScopy cublasScopy_v2
#define cublasDcopy cublasDcopy_v2
#define cublasSdot cublasSdot_v2
#define cublasDdot cublasDdot_v2
#define cublasSnrm2 cublasSnrm2_v2
#define cublasDnrm2 cublasDnrm2_v2
#define cublasSasum cublasSasum_v2
#define cublasDasum cublasDasum_v2
#define cublasIsamax cublasIsamax_v2
#define cublasIdamax cublasIdamax_v2
#define cublasIsamin cublasIsamin_v2
#define cublasIdamin cublasIdamin_v2

#define WARPSCHOOL_GEMM(name, Scalar, In, Out, after_each, last) \
  cublasStatus_t name(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int, \
                      const Scalar*, In, after_each, In, after_each, const Scalar*, Out, last);
#define WARPSCHOOL_LIST(...) __VA_ARGS__
#define WARPSCHOOL_PRODUCTS(P, T, plain) \
  WARPSCHOOL_GEMM(plain, T, const T*, T*, int, int) \
  WARPSCHOOL_GEMM(cublas##P##gemmBatched, T, const T* const*, T* const*, int, \
                  WARPSCHOOL_LIST(int, int)) \
  WARPSCHOOL_GEMM(cublas##P##gemmStridedBatched, T, const T*, T*, WARPSCHOOL_LIST(int, long long), \
                  WARPSCHOOL_LIST(int, long long, int))
#define WARPSCHOOL_TYPED_PRODUCTS(Compute) \
  WARPSCHOOL_GEMM(cublasGemmEx, void, const void*, void*, WARPSCHOOL_LIST(cudaDataType, int), \
                  WARPSCHOOL_LIST(cudaDataType, int, Compute, cublasGemmAlgo_t)) \
  WARPSCHOOL_GEMM(cublasGemmBatchedEx, void, const void* const*, void* const*, \
                  WARPSCHOOL_LIST(cudaDataType, int), \
                  WARPSCHOOL_LIST(cudaDataType, int, int, Compute, cublasGemmAlgo_t)) \
  WARPSCHOOL_GEMM(cublasGemmStridedBatchedEx, void, const void*, void*, \
                  WARPSCHOOL_LIST(cudaDataType, int, long long), \
                  WARPSCHOOL_LIST(cudaDataType, int, long long, int, Compute, cublasGemmAlgo_t))
#define WARPSCHOOL_OTHERS(P, p, T) \
  cublasStatus_t cublas##P##gemv(cublasHandle_t, cublasOperation_t, int, int, const T*, const T*, \
                                 int, const T*, int, const T*, T*, int); \
  cublasStatus_t cublas##P##ger(cublasHandle_t, int, int, const T*, const T*, int, const T*, int, \
                                T*, int); \
  cublasStatus_t cublas##P##geam(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, \
                                 const T*, const T*, int, const T*, const T*, int, T*, int); \
  cublasStatus_t cublas##P##axpy(cublasHandle_t, int, const T*, const T*, int, T*, int); \
  cublasStatus_t cublas##P##scal(cublasHandle_t, int, const T*, T*, int); \
  cublasStatus_t cublas##P##copy(cublasHandle_t, int, const T*, int, T*, int); \
  cublasStatus_t cublas##P##dot(cublasHandle_t, int, const T*, int, const T*, int, T*); \
  cublasStatus_t cublas##P##nrm2(cublasHandle_t, int, const T*, int, T*); \
  cublasStatus_t cublas##P##asum(cublasHandle_t, int, const T*, int, T*); \
  cublasStatus_t cublasI##p##amax(cublasHandle_t, int, const T*, int, int*); \
  cublasStatus_t cublasI##p##amin(cublasHandle_t, int, const T*, int, int*);

#ifdef __cplusplus
extern "C" {
#endif
cublasStatus_t cublasCreate(cublasHandle_t*);
cublasStatus_t cublasDestroy(cublasHandle_t);
cublasStatus_t cublasGetVersion(cublasHandle_t, int*);
cublasStatus_t cublasSetWorkspace(cublasHandle_t, void*, size_t);
cublasStatus_t cublasSetStream(cublasHandle_t, cudaStream_t);
cublasStatus_t cublasGetStream(cublasHandle_t, cudaStream_t*);
cublasStatus_t cublasSetMathMode(cublasHandle_t, cublasMath_t);
cublasStatus_t cublasGetMathMode(cublasHandle_t, cublasMath_t*);
cublasStatus_t cublasSetPointerMode(cublasHandle_t, cublasPointerMode_t);
cublasStatus_t cublasGetPointerMode(cublasHandle_t, cublasPointerMode_t*);
cublasStatus_t cublasSetAtomicsMode(cublasHandle_t, cublasAtomicsMode_t);
cublasStatus_t cublasGetAtomicsMode(cublasHandle_t, cublasAtomicsMode_t*);
const char* cublasGetStatusName(cublasStatus_t);
const char* cublasGetStatusString(cublasStatus_t);
cublasStatus_t cublasSetVector(int, int, const void*, int, void*, int);
cublasStatus_t cublasGetVector(int, int, const void*, int, void*, int);
cublasStatus_t cublasSetVectorAsync(int, int, const void*, int, void*, int, cudaStream_t);
cublasStatus_t cublasGetVectorAsync(int, int, const void*, int, void*, int, cudaStream_t);
cublasStatus_t cublasSetMatrix(int, int, int, const void*, int, void*, int);
cublasStatus_t cublasGetMatrix(int, int, int, const void*, int, void*, int);
cublasStatus_t cublasSetMatrixAsync(int, int, int, const void*, int, void*, int, cudaStream_t);
cublasStatus_t cublasGetMatrixAsync(int, int, int, const void*, int, void*, int, cudaStream_t);

WARPSCHOOL_PRODUCTS(S, float, cublasSgemm)
WARPSCHOOL_PRODUCTS(D, double, cublasDgemm)
WARPSCHOOL_GEMM(cublasSgemmEx, float, const void*, void*, WARPSCHOOL_LIST(cudaDataType, int),
                WARPSCHOOL_LIST(cudaDataType, int))
WARPSCHOOL_TYPED_PRODUCTS(cublasComputeType_t)
WARPSCHOOL_OTHERS(S, s, float)
WARPSCHOOL_OTHERS(D, d, double)
#ifdef __cplusplus
WARPSCHOOL_PRODUCTS(H, __half, cublasHgemm)
}

// Older code gives the compute type as a data type. The stand-in takes either, so these overloads
// are the same functions.
#undef WARPSCHOOL_GEMM
#define WARPSCHOOL_GEMM(name, Scalar, In, Out, after_each, last) \
  cublasStatus_t name(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int, \
                      const Scalar*, In, after_each, In, after_each, const Scalar*, Out, last) \
      asm(#name);
WARPSCHOOL_TYPED_PRODUCTS(cudaDataType)
#endif

#undef WARPSCHOOL_GEMM
#undef WARPSCHOOL_LIST
#undef WARPSCHOOL_PRODUCTS
#undef WARPSCHOOL_TYPED_PRODUCTS
#undef WARPSCHOOL_OTHERS
// clang-format on
