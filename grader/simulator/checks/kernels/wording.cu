// Kernels whose messages, counters and output the tests compare in full.
#include <cstdio>

__global__ void fill(float* out, float value) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = value;
}

extern "C" {

__global__ void add_up(const float* in, float* total) { *total += in[threadIdx.x]; }

__global__ void reverse(const float* in, float* out) {
  __shared__ float tile[64];
  tile[threadIdx.x] = in[threadIdx.x];
  out[threadIdx.x] = tile[63 - threadIdx.x];
}

__global__ void strided(const float* in, float* out, int stride) {
  __shared__ float tile[32 * 33];
  tile[threadIdx.x * stride] = in[threadIdx.x * stride];
  __syncthreads();
  out[threadIdx.x] = fmaf(tile[(threadIdx.x ^ 1) * stride], 2.0f, 1.0f);
}

__global__ void rare_branch(const float* in, float* out) {
  float value = in[threadIdx.x];
  if (__builtin_expect(threadIdx.x % 8 == 0, 0)) {
    for (int i = 0; i < threadIdx.x; ++i) value += in[i];
  }
  out[threadIdx.x] = value;
}

__global__ void scaled_twice(const float* in, float* out) {
  const int first = 4 * threadIdx.x;
  reinterpret_cast<float4*>(out)[threadIdx.x] = reinterpret_cast<const float4*>(in)[first];
}

struct alignas(16) Pair {
  float values[2];
};

__global__ void padded(const float* in, float* out) {
  reinterpret_cast<Pair*>(out)[threadIdx.x] = *reinterpret_cast<const Pair*>(in + 2 * threadIdx.x);
}

__global__ void one_row_too_many(const float* in, float* out, int rows) {
  float sum = 0;
#pragma unroll 1
  for (int row = 0; row <= rows; ++row) sum += in[row * 32 + threadIdx.x];
  out[threadIdx.x] = sum;
}

__global__ void scatter(const float* in, float* out, int step) {
  out[threadIdx.x] = in[static_cast<int>(threadIdx.x) * step % 100];
}

__global__ void last_block(float* parts, unsigned* done) {
  parts[blockIdx.x] = 2;
  if (atomicAdd(done, 1) == gridDim.x - 1) parts[2] = parts[0];
}

__global__ void counted_neighbour(float* parts, unsigned* done) {
  parts[blockIdx.x] = 2;
  atomicAdd(done, 1);
  if (blockIdx.x == 1) parts[2] = parts[0];
}

__global__ void two_mistakes(float* out, volatile float* null) {
  *static_cast<volatile float*>(out + 100) = 1;
  *null = 2;
}

__device__ __forceinline__ float fetch(const float* in, int index) { return in[index]; }

__global__ void two_calls(const float* in, float* out) {
  const float near = fetch(in, threadIdx.x);
  out[threadIdx.x] = near + fetch(in, 32 * threadIdx.x);
}

__global__ void print(const char* text) {
  printf("%d|%5.2f|%-4s|%c|%llx|%*u|%%|%n\n", -int(threadIdx.x), 2.5, text, 'x', 1ULL << 40, 3, 7);
}
}

__device__ float squared_plus_one(float value) { return value * value + 1; }

extern "C" __global__ void two_sums(float* out, int rounds) {
  float value = squared_plus_one(threadIdx.x);
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) value = squared_plus_one(value);
  out[threadIdx.x] = value;
}
