// The worst case for memory: each word is read by two threads and then written, so the race check
// keeps all three of its marks.
#include <cstdio>

__global__ void add_neighbours(int* values) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int sum = values[i] + values[i ^ 1];
  __syncthreads();
  values[i] = sum;
}

int main() {
  const int n = 32 << 20;
  int* values;
  cudaMalloc(&values, n * sizeof(int));
  cudaMemset(values, 1, n * sizeof(int));
  add_neighbours<<<n / 256, 256>>>(values);
  int last = 0;
  cudaMemcpy(&last, values + n - 1, sizeof last, cudaMemcpyDeviceToHost);
  const bool ok = last == 0x02020202;
  std::puts(ok ? "ok" : "wrong");
  return !ok;
}
