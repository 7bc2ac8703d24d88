// One tiled matmul, whose tiles arrive in three ways. STAGING is 0 for plain loads, 1 for
// cuda::pipeline and 2 for cuda::barrier, the last two with cuda::memcpy_async.
#include <algorithm>
#include <cstdio>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <vector>

constexpr int kSide = 256;
constexpr int kTile = 16;

#pragma nv_diag_suppress static_var_with_dynamic_init

__global__ void matmul(const float* a, const float* b, float* c, int n) {
  __shared__ float a_tile[kTile][kTile], b_tile[kTile][kTile];
  const int tx = threadIdx.x, ty = threadIdx.y;
  const int col = blockIdx.x * kTile + tx, row = blockIdx.y * kTile + ty;
#if STAGING == 1
  auto pipeline = cuda::make_pipeline();
#elif STAGING == 2
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  if (tx == 0 && ty == 0) init(&barrier, kTile * kTile);
  __syncthreads();
#endif
  float sum = 0;
  for (int k = 0; k < n; k += kTile) {
    const float* from_a = &a[row * n + k + tx];
    const float* from_b = &b[(k + ty) * n + col];
#if STAGING == 0
    a_tile[ty][tx] = *from_a;
    b_tile[ty][tx] = *from_b;
    __syncthreads();
#elif STAGING == 1
    pipeline.producer_acquire();
    cuda::memcpy_async(&a_tile[ty][tx], from_a, sizeof(float), pipeline);
    cuda::memcpy_async(&b_tile[ty][tx], from_b, sizeof(float), pipeline);
    pipeline.producer_commit();
    pipeline.consumer_wait();
    __syncthreads();
#else
    cuda::memcpy_async(&a_tile[ty][tx], from_a, sizeof(float), barrier);
    cuda::memcpy_async(&b_tile[ty][tx], from_b, sizeof(float), barrier);
    barrier.arrive_and_wait();
#endif
    for (int j = 0; j < kTile; ++j) sum += a_tile[ty][j] * b_tile[j][tx];
#if STAGING == 1
    pipeline.consumer_release();
#endif
#if STAGING == 2
    barrier.arrive_and_wait();
#else
    __syncthreads();
#endif
  }
  c[row * n + col] = sum;
}

int main() {
  const int n = kSide, count = n * n;
  const size_t bytes = count * sizeof(float);
  std::vector<float> host(count, 1.0f);
  float* buffers[3];
  for (float*& buffer : buffers) {
    cudaMalloc(&buffer, bytes);
    cudaMemcpy(buffer, host.data(), bytes, cudaMemcpyHostToDevice);
  }
  matmul<<<dim3(n / kTile, n / kTile), dim3(kTile, kTile)>>>(buffers[0], buffers[1], buffers[2], n);
  cudaMemcpy(host.data(), buffers[2], bytes, cudaMemcpyDeviceToHost);
  const bool ok = std::count(host.begin(), host.end(), 1.0f * n) == count;
  std::puts(ok ? "ok" : "wrong");
  return !ok;
}
