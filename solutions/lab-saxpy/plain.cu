// Right while nothing fails. It checks no call, and frees nothing.

__global__ void saxpy(float a, const float* x, float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

extern "C" void launch_saxpy(float a, const float* x, float* y, int n) {
  saxpy<<<n / 256 + 1, 256>>>(a, x, y, n);
}

extern "C" cudaError_t saxpy_from_host(float a, const float* x, float* y, int n) {
  float* device_x;
  float* device_y;
  cudaMalloc(&device_x, n * sizeof(float));
  cudaMalloc(&device_y, n * sizeof(float));
  cudaMemcpy(device_x, x, n * sizeof(float), cudaMemcpyHostToDevice);
  cudaMemcpy(device_y, y, n * sizeof(float), cudaMemcpyHostToDevice);
  launch_saxpy(a, device_x, device_y, n);
  cudaMemcpy(y, device_y, n * sizeof(float), cudaMemcpyDeviceToHost);
  return cudaSuccess;
}
