// A destructor frees the memory, so the function may return at any point. One allocation holds both
// arrays, and a fixed grid loops over the elements.

#define RETURN_IF_ERROR(call)                 \
  do {                                        \
    const cudaError_t status = (call);        \
    if (status != cudaSuccess) return status; \
  } while (false)

struct DeviceMemory {
  ~DeviceMemory() { cudaFree(data); }
  float* data = nullptr;
};

__global__ void saxpy(float a, const float* x, float* y, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    y[i] = fmaf(a, x[i], y[i]);
  }
}

extern "C" void launch_saxpy(float a, const float* x, float* y, int n) {
  saxpy<<<256, 256>>>(a, x, y, n);
}

extern "C" cudaError_t saxpy_from_host(float a, const float* x, float* y, int n) {
  const size_t bytes = n * sizeof(float);
  DeviceMemory both;
  RETURN_IF_ERROR(cudaMalloc(&both.data, 2 * bytes));
  RETURN_IF_ERROR(cudaMemcpy(both.data, x, bytes, cudaMemcpyDefault));
  RETURN_IF_ERROR(cudaMemcpy(both.data + n, y, bytes, cudaMemcpyDefault));
  launch_saxpy(a, both.data, both.data + n, n);
  RETURN_IF_ERROR(cudaGetLastError());
  RETURN_IF_ERROR(cudaDeviceSynchronize());
  return cudaMemcpy(y, both.data + n, bytes, cudaMemcpyDefault);
}
