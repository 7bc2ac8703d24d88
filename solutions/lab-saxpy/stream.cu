// The allocations, the copies and the kernel all go into a stream of the function's own.

constexpr int kThreads = 128;
constexpr int kTile = 4 * kThreads;

__global__ void saxpy(float a, const float* x, float* y, int n) {
  const int end = min((blockIdx.x + 1) * kTile, n);
  for (int i = blockIdx.x * kTile + threadIdx.x; i < end; i += kThreads) y[i] += a * x[i];
}

void enqueue(float a, const float* x, float* y, int n, cudaStream_t stream) {
  if (n > 0) saxpy<<<(n - 1) / kTile + 1, kThreads, 0, stream>>>(a, x, y, n);
}

extern "C" void launch_saxpy(float a, const float* x, float* y, int n) { enqueue(a, x, y, n, 0); }

extern "C" cudaError_t saxpy_from_host(float a, const float* x, float* y, int n) {
  if (n == 0) return cudaSuccess;
  cudaStream_t stream;
  cudaError_t status = cudaStreamCreate(&stream);
  if (status != cudaSuccess) return status;

  const size_t bytes = n * sizeof(float);
  const float* inputs[2] = {x, y};
  float* copies[2] = {};
  for (int i = 0; i < 2 && !status; ++i) {
    status = cudaMallocAsync(&copies[i], bytes, stream);
    if (!status) status = cudaMemcpyAsync(copies[i], inputs[i], bytes, cudaMemcpyDefault, stream);
  }
  if (!status) {
    enqueue(a, copies[0], copies[1], n, stream);
    status = cudaGetLastError();
  }
  if (!status) status = cudaMemcpyAsync(y, copies[1], bytes, cudaMemcpyDefault, stream);

  for (float* copy : copies) {
    if (copy != nullptr) cudaFreeAsync(copy, stream);
  }
  const cudaError_t finished = cudaStreamSynchronize(stream);
  cudaStreamDestroy(stream);
  return status ? status : finished;
}
