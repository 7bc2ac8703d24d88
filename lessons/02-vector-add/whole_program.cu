// The host's whole side of a vector add: allocate, copy in, launch, copy out, free.
#include <cstdio>
#include <cstdlib>
#include <vector>

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

// No mask: this is right only while n is a multiple of the threads in a block. Try n = 98432.
__global__ void add(const float* x, const float* y, float* out) {
  const int offset = blockIdx.x * blockDim.x + threadIdx.x;
  out[offset] = x[offset] + y[offset];
}

int main(int argc, char** argv) {
  const int n = argc > 1 ? std::atoi(argv[1]) : 102400;
  if (n < 1) {
    std::fprintf(stderr, "n must be a positive number\n");
    return 1;
  }
  const size_t bytes = n * sizeof(float);
  const std::vector<float> host_x(n, 1.0f), host_y(n, 2.0f);
  std::vector<float> host_out(n);

  float *x, *y, *out;
  check(cudaMalloc(&x, bytes));
  check(cudaMalloc(&y, bytes));
  check(cudaMalloc(&out, bytes));
  check(cudaMemcpy(x, host_x.data(), bytes, cudaMemcpyHostToDevice));
  check(cudaMemcpy(y, host_y.data(), bytes, cudaMemcpyHostToDevice));

  int blocks = 0;  // The slow way to count them. The exercise asks for the quick one.
  while (blocks * 1024 < n) ++blocks;
  add<<<blocks, 1024>>>(x, y, out);
  check(cudaGetLastError());  // Was the launch accepted?

  // Waits for the kernel, and so also reports a fault inside it.
  check(cudaMemcpy(host_out.data(), out, bytes, cudaMemcpyDeviceToHost));
  std::puts(host_out == std::vector<float>(n, 3.0f) ? "every sum is right" : "some sum is wrong");

  check(cudaFree(x));
  check(cudaFree(y));
  check(cudaFree(out));
}
