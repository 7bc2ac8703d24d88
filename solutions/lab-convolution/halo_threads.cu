// A thread for each pixel that the block loads. The threads of the halo compute nothing. The
// weights reach constant memory by way of the host.

#define BLOCK 16

__constant__ float filter[49];

__global__ void convolution(const float* in, float* out, int height, int width, int radius) {
  __shared__ float tile[BLOCK][BLOCK];
  const int x = threadIdx.x, y = threadIdx.y;
  const int inner = BLOCK - 2 * radius;
  const int row = blockIdx.y * inner + y - radius, col = blockIdx.x * inner + x - radius;
  const bool exists = row >= 0 && row < height && col >= 0 && col < width;
  tile[y][x] = exists ? in[row * width + col] : 0.0f;
  __syncthreads();
  if (!exists || min(x, y) < radius || max(x, y) >= BLOCK - radius) return;
  const int side = 2 * radius + 1;
  float sum = 0.0f;
  for (int i = 0; i < side; ++i) {
    for (int j = 0; j < side; ++j) {
      sum += filter[i * side + j] * tile[y + i - radius][x + j - radius];
    }
  }
  out[row * width + col] = sum;
}

extern "C" void launch_convolution(const float* in, const float* weights, float* out, int height,
                                   int width, int radius) {
  float on_host[49];
  const size_t bytes = (2 * radius + 1) * (2 * radius + 1) * sizeof(float);
  cudaMemcpy(on_host, weights, bytes, cudaMemcpyDeviceToHost);
  cudaMemcpyToSymbol(filter, on_host, bytes);
  const int inner = BLOCK - 2 * radius;
  const dim3 grid(width / inner + 1, height / inner + 1);
  convolution<<<grid, dim3(BLOCK, BLOCK)>>>(in, out, height, width, radius);
}
