// Uses and misuses cuBLAS. The argument names a group of calls, whose results it prints, or one
// mistake, whose line is marked. blas.txt has the groups' output from an NVIDIA H200 with CUDA 13.0,
// less the complaints that cuBLAS prints itself.
#include <cublas_v2.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdio>
#include <map>
#include <string>
#include <vector>

#define STATUS(...) std::printf("%s: %s\n", #__VA_ARGS__, cublasGetStatusName(__VA_ARGS__))

constexpr auto N = CUBLAS_OP_N, T = CUBLAS_OP_T;
constexpr int kSize = 2048;
cublasHandle_t handle;
const float one = 1, zero = 0, two = 2;

// Small integers, so that every type and every order of summation gives the same result.
template <typename Type>
Type* matrix(int seed, int count = kSize) {
  std::vector<Type> values;
  for (int i = 0; i < count; ++i) values.push_back(Type(float((i * seed + i / 7) % 5 - 2)));
  Type* made;
  cudaMalloc(&made, count * sizeof(Type));
  cublasSetVector(count, sizeof(Type), values.data(), 1, made, 1);
  return made;
}

template <typename Type>
void show(const char* what, cublasStatus_t status, const Type* result) {
  std::vector<Type> values(kSize);
  cudaDeviceSynchronize();
  cublasGetMatrix(kSize / 2, 2, sizeof(Type), result, kSize / 2, values.data(), kSize / 2);
  double sum = 0;
  for (int i = 0; i < kSize; ++i) sum += float(values[i]) * (i % 97 + 1);
  std::printf("%s: %d, %.0f\n", what, status, sum);
}

// Each call gets a fresh `c`.
#define SHOW(Type, ...)          \
  do {                           \
    Type* c = matrix<Type>(3);   \
    show(#__VA_ARGS__, __VA_ARGS__, c); \
    cudaFree(c);                 \
  } while (false)

void products() {
  const float *a = matrix<float>(1), *b = matrix<float>(2);
  SHOW(float, cublasSgemm(handle, N, N, 5, 7, 9, &two, a, 6, b, 11, &one, c, 8));
  SHOW(float, cublasSgemm(handle, T, N, 5, 7, 9, &one, a, 9, b, 9, &zero, c, 5));
  SHOW(float, cublasSgemm(handle, N, T, 5, 7, 9, &one, a, 5, b, 7, &two, c, 5));
  SHOW(float, cublasSgemm(handle, CUBLAS_OP_C, T, 5, 7, 9, &one, a, 10, b, 8, &zero, c, 5));
  SHOW(float, cublasSgemm(handle, N, N, 5, 7, 0, &one, a, 5, b, 1, &two, c, 5));
  SHOW(float, cublasSgemm(handle, N, N, 5, 7, 9, &zero, nullptr, 5, nullptr, 9, &two, c, 5));
  SHOW(float, cublasSgemmStridedBatched(handle, N, T, 4, 3, 5, &one, a, 4, 30, b, 3, 0, &one, c, 4, 20, 3));
  const double *da = matrix<double>(1), *db = matrix<double>(2), d_one = 1;
  SHOW(double, cublasDgemm(handle, T, T, 5, 7, 9, &d_one, da, 9, db, 7, &d_one, c, 5));

  const __half *ha = matrix<__half>(1), *hb = matrix<__half>(2), h_one = 1.0f;
  const __nv_bfloat16 *ba = matrix<__nv_bfloat16>(1), *bb = matrix<__nv_bfloat16>(2);
  const int8_t *ia = matrix<int8_t>(1), *ib = matrix<int8_t>(2);
  const int i_one = 1;
  constexpr auto F16 = CUDA_R_16F, F32 = CUDA_R_32F, B16 = CUDA_R_16BF, I8 = CUDA_R_8I;
  constexpr auto kAny = CUBLAS_GEMM_DEFAULT_TENSOR_OP;
  SHOW(__half, cublasHgemm(handle, N, N, 8, 8, 16, &h_one, ha, 8, hb, 16, &h_one, c, 8));
  SHOW(float, cublasGemmEx(handle, N, T, 8, 8, 16, &two, ha, F16, 8, hb, F16, 8, &one, c, F32, 8, F32, kAny));
  SHOW(__half, cublasGemmEx(handle, N, N, 8, 8, 16, &h_one, ha, F16, 8, hb, F16, 16, &h_one, c, F16, 8, CUBLAS_COMPUTE_16F, kAny));
  SHOW(__nv_bfloat16, cublasGemmEx(handle, T, N, 8, 8, 16, &one, ba, B16, 16, bb, B16, 16, &zero, c, B16, 8, CUBLAS_COMPUTE_32F, kAny));
  SHOW(float, cublasGemmEx(handle, N, N, 8, 8, 16, &one, a, F32, 8, b, F32, 16, &zero, c, F32, 8, CUBLAS_COMPUTE_32F_FAST_TF32, kAny));
  SHOW(int, cublasGemmEx(handle, T, N, 8, 8, 16, &i_one, ia, I8, 16, ib, I8, 16, &i_one, c, CUDA_R_32I, 8, CUBLAS_COMPUTE_32I, kAny));
  SHOW(float, cublasSgemmEx(handle, N, N, 8, 8, 16, &one, ha, F16, 8, hb, F16, 16, &one, c, F32, 8));
  SHOW(__half, cublasGemmStridedBatchedEx(handle, N, N, 8, 8, 8, &one, ha, F16, 8, 64, hb, F16, 8, 128, &zero, c, F16, 8, 64, 3, CUBLAS_COMPUTE_32F, kAny));

  float *c = matrix<float>(3), **list;
  const float* pointers[] = {a, a + 40, b + 8, b, c + 100, c};
  cudaMalloc(&list, sizeof pointers);
  cudaMemcpy(list, pointers, sizeof pointers, cudaMemcpyHostToDevice);
  show("batched", cublasSgemmBatched(handle, N, N, 4, 3, 5, &one, list, 4, list + 2, 5, &one, list + 4, 4, 2), c);

  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  cudaStreamCreate(&stream);
  cublasSetStream(handle, stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  const cublasStatus_t status = cublasSgemm(handle, N, N, 5, 7, 9, &two, a, 5, b, 9, &one, c, 5);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&exec, graph, 0);
  for (int round = 0; round < 2; ++round) cudaGraphLaunch(exec, stream);
  show("in a graph", status, c);
}

void vectors() {
  const float *a = matrix<float>(1), *b = matrix<float>(2);
  SHOW(float, cublasSgemv(handle, N, 5, 7, &two, a, 6, b, 2, &one, c, 1));
  SHOW(float, cublasSgemv(handle, T, 5, 7, &one, a, 5, b, -1, &zero, c, 3));
  SHOW(float, cublasSger(handle, 5, 7, &two, a, 1, b, 2, c, 6));
  SHOW(float, cublasSgeam(handle, T, N, 5, 7, &one, a, 7, &two, b, 5, c, 6));
  SHOW(float, cublasSgeam(handle, T, N, 5, 7, &one, a, 7, &zero, nullptr, 5, c, 5));
  SHOW(float, cublasSaxpy(handle, 50, &two, a, -2, c, 3));
  SHOW(float, cublasSscal(handle, 50, &two, c, 2));
  SHOW(float, cublasSscal(handle, 50, &two, c, -1));
  SHOW(float, cublasScopy(handle, 50, a, 1, c, 2));
  float dot = 0, norm = 0, sum = 0;
  int largest = 0, smallest = 0;
  cublasSdot(handle, 100, a, 1, b, 2, &dot);
  cublasSnrm2(handle, 100, a, 1, &norm);
  cublasSasum(handle, 100, a, 3, &sum);
  cublasIsamax(handle, 100, a + 1, 1, &largest);
  cublasIsamin(handle, 100, a, 1, &smallest);
  std::printf("%.0f %.3f %.0f %d %d\n", dot, norm, sum, largest, smallest);
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
  SHOW(float, cublasSdot(handle, 100, a, 1, b, 2, c + 5));
  SHOW(float, cublasSaxpy(handle, 50, b + 4, a, 1, c, 1));
}

void errors() {
  float *a = matrix<float>(1), *b = matrix<float>(2), *c = matrix<float>(3), host[4] = {};
  constexpr auto F16 = CUDA_R_16F, F32 = CUDA_R_32F;
  STATUS(cublasSgemm(nullptr, N, N, 4, 4, 4, &one, a, 4, b, 4, &zero, c, 4));
  STATUS(cublasSgemm(handle, cublasOperation_t(7), N, 4, 4, 4, &one, a, 4, b, 4, &zero, c, 4));
  STATUS(cublasSgemm(handle, N, N, -1, 4, 4, &one, a, 4, b, 4, &zero, c, 4));
  STATUS(cublasSgemm(handle, N, N, 0, 4, 4, &one, a, 1, b, 4, &zero, c, 1));
  STATUS(cublasSgemm(handle, N, N, 0, 4, 4, &one, a, 0, b, 4, &zero, c, 0));
  STATUS(cublasSgemm(handle, N, N, 5, 4, 3, &one, a, 3, b, 3, &zero, c, 5));
  STATUS(cublasSgemm(handle, N, T, 5, 4, 3, &one, a, 5, b, 3, &zero, c, 5));
  STATUS(cublasSgemm(handle, N, N, 5, 4, 3, &one, a, 5, b, 3, &zero, c, 4));
  STATUS(cublasSgemmStridedBatched(handle, N, N, 4, 4, 4, &one, a, 4, 0, b, 4, 0, &zero, c, 4, 16, -1));
  STATUS(cublasGemmEx(handle, N, N, 4, 4, 4, &one, a, F16, 4, b, F32, 4, &zero, c, F32, 4, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  STATUS(cublasGemmEx(handle, N, N, 4, 4, 4, &one, a, F16, 4, b, F16, 4, &zero, c, F32, 4, CUBLAS_COMPUTE_16F, CUBLAS_GEMM_DEFAULT));
  STATUS(cublasGemmEx(handle, N, N, 4, 4, 4, &one, a, F32, 4, b, F32, 4, &zero, c, F16, 4, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  STATUS(cublasSgemv(handle, N, 4, 4, &one, a, 4, b, 0, &zero, c, 1));
  STATUS(cublasSgemv(handle, T, 5, 4, &one, a, 4, b, 1, &zero, c, 1));
  STATUS(cublasSaxpy(handle, -1, &one, a, 1, c, 1));
  STATUS(cublasSetVector(4, 4, host, 0, c, 1));
  STATUS(cublasSetVector(4, 4, host, 1, nullptr, 1));
  STATUS(cublasSetMatrix(2, 2, 4, host, 1, c, 2));
  STATUS(cublasSetPointerMode(handle, cublasPointerMode_t(5)));
  STATUS(cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH));
  STATUS(cublasDestroy(nullptr));
  for (int status : {0, 1, 3, 7, 8, 11, 13, 14, 15, 16})
    std::puts(cublasGetStatusString(cublasStatus_t(status)));
  STATUS(cublasSgemm(handle, N, N, 4, 4, 4, nullptr, a, 4, b, 4, &zero, c, 4));
}

__global__ void clear(float* values) { values[threadIdx.x] = 0; }

void mistake(const std::string& name) {
  const float* a = matrix<float>(1, 24);
  const float* b = matrix<float>(2, 24);
  float *c, *shared, host[24] = {};
  cudaMalloc(&c, 16 * sizeof(float));
  cudaMallocManaged(&shared, 16 * sizeof(float));
  cudaStream_t apart;
  cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
  if (name == "row-major") {
    cublasSgemm(handle, N, N, 4, 4, 6, &one, a, 6, b, 6, &zero, c, 4);  // <- row-major
  } else if (name == "short-ld") {
    cublasSgemm(handle, N, N, 4, 4, 6, &one, a, 4, b, 4, &zero, c, 4);  // <- short-ld
  } else if (name == "huge-batch") {
    cublasSgemmStridedBatched(handle, N, N, 2, 2, 2, &one, a, 2, 0, b, 2, 0, &zero, c, 2, 4, 1 << 30);  // <- huge-batch
  } else if (name == "beta") {
    cublasSgemm(handle, N, N, 4, 4, 6, &one, a, 4, b, 6, &one, c, 4);  // <- beta
  } else if (name == "host-matrix") {
    cublasSgemm(handle, N, N, 4, 4, 6, &one, host, 4, b, 6, &zero, c, 4);  // <- host-matrix
  } else if (name == "other-stream") {
    clear<<<1, 16, 0, apart>>>(c);
    cublasSaxpy(handle, 16, &one, a, 1, c, 1);  // <- other-stream
  } else if (name == "early-result") {
    cublasSgemm(handle, N, N, 4, 4, 6, &one, a, 4, b, 6, &zero, shared, 4);
    std::printf("%f\n", shared[0]);  // <- early-result
  }
}

int main(int, char** argv) {
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  cublasCreate(&handle);
  const std::map<std::string, void (*)()> groups = {
      {"products", products}, {"vectors", vectors}, {"errors", errors}};
  groups.count(argv[1]) != 0 ? groups.at(argv[1])() : mistake(argv[1]);
  cublasDestroy(handle);
}
