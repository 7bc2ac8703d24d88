// Lab: SAXPY. y[i] = a * x[i] + y[i].

constexpr int kThreads = 256;

__global__ void saxpy(float a, const float* x, float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

// `x` and `y` are in device memory.
extern "C" void launch_saxpy(float a, const float* x, float* y, int n) {
  if (n == 0) return;  // CUDA refuses a grid of no blocks.
  const int blocks = (n + kThreads - 1) / kThreads;
  saxpy<<<blocks, kThreads>>>(a, x, y, n);
}

// `x` and `y` are in host memory. Returns the first error, and frees all that it allocates.
extern "C" cudaError_t saxpy_from_host(float a, const float* x, float* y, int n) {
  if (n == 0) return cudaSuccess;
  const size_t bytes = n * sizeof(float);
  float* device_x = nullptr;
  float* device_y = nullptr;

  // After a failure the later steps are skipped, so every path reaches the clean-up.
  cudaError_t status = cudaMalloc(&device_x, bytes);
  if (status == cudaSuccess) status = cudaMalloc(&device_y, bytes);
  if (status == cudaSuccess) status = cudaMemcpy(device_x, x, bytes, cudaMemcpyHostToDevice);
  if (status == cudaSuccess) status = cudaMemcpy(device_y, y, bytes, cudaMemcpyHostToDevice);
  if (status == cudaSuccess) {
    launch_saxpy(a, device_x, device_y, n);
    status = cudaGetLastError();
  }
  // This copy waits for the kernel, so it also reports a fault inside the kernel.
  if (status == cudaSuccess) status = cudaMemcpy(y, device_y, bytes, cudaMemcpyDeviceToHost);

  cudaFree(device_x);  // Freeing a null pointer does nothing.
  cudaFree(device_y);
  // The runtime remembers the error too. Clear it, or the next call's launch would be blamed.
  if (status != cudaSuccess) cudaGetLastError();
  return status;
}
