// A flat grid, in the order in which the elements of `c` lie in memory.

__global__ void matmul(const float* a, const float* b, float* c, size_t m, size_t n, size_t k) {
  const size_t step = size_t{gridDim.x} * blockDim.x;
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < m * n; i += step) {
    double sum = 0;
#pragma unroll 1
    for (size_t depth = 0; depth < k; ++depth) sum += a[i / n * k + depth] * b[depth * n + i % n];
    c[i] = sum;
  }
}

extern "C" void launch_matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  matmul<<<64, 128>>>(a, b, c, m, n, k);
}
