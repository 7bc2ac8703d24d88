// One warp each. `in` holds 512 elements, and the test asks where out[5] came from.
extern "C" {

__global__ void through_shared(const float* in, float* out) {
  __shared__ float tile[32];
  tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile[31 - threadIdx.x];
}

__device__ __noinline__ float pick(const float* values, int which, float factor) {
  return values[which] * factor;
}

__global__ void through_local_and_a_call(const float* in, float* out) {
  float values[8];
  for (int i = 0; i < 8; ++i) values[i] = in[i * 32 + threadIdx.x];
  out[threadIdx.x] = pick(values, threadIdx.x % 8, in[300]);
}

__global__ void through_shuffles(const float* in, float* out) {
  float value = threadIdx.x < 8 ? in[threadIdx.x] : 0.0f;
  for (int distance = 8; distance > 1; distance /= 2)
    value += __shfl_xor_sync(~0u, value, distance);
  out[threadIdx.x] = value;
}

__global__ void through_atomics(const float* in, float* out) {
  __shared__ float sums[8];
  if (threadIdx.x < 8) sums[threadIdx.x] = out[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&sums[threadIdx.x % 8], in[threadIdx.x]);
  __syncthreads();
  if (threadIdx.x < 2) atomicAdd(&out[5], sums[threadIdx.x]);
}

__global__ void through_async_copy(const float* in, float* out) {
  __shared__ __align__(16) float tile[128];
  const auto cell = static_cast<unsigned>(__cvta_generic_to_shared(&tile[4 * threadIdx.x]));
  asm volatile("cp.async.ca.shared.global [%0], [%1], 16, 8;" ::"r"(cell), "l"(in + 4 * threadIdx.x)
               : "memory");
  asm volatile("cp.async.wait_all;" ::: "memory");
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x] + tile[threadIdx.x + 1];
}

// Here `in` holds halves: a 16 x 16 matrix, and then one of 16 x 8.
__global__ void through_mma(const unsigned short* in, float* out) {
  __shared__ __align__(16) unsigned pairs[192];
  for (int i = threadIdx.x; i < 192; i += 32) pairs[i] = in[2 * i] | in[2 * i + 1] << 16;
  __syncthreads();
  const auto base = static_cast<unsigned>(__cvta_generic_to_shared(pairs));
  unsigned a[4], b[2];
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(a[0]), "=r"(a[1]), "=r"(a[2]), "=r"(a[3])
               : "r"(base + threadIdx.x % 16 * 32 + threadIdx.x / 16 * 16));
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];"
               : "=r"(b[0]), "=r"(b[1])
               : "r"(base + 512 + threadIdx.x % 16 * 16));
  float c[4] = {};
  asm volatile(
      "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
  out[threadIdx.x] = c[3];
}

__global__ void add_neighbour(const float* in, float* out) {
  const float value = out[threadIdx.x ^ 1];
  __syncthreads();
  out[threadIdx.x] = value + in[100];
}
}
