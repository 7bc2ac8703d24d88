// Right, with x on the rows: the threads of a warp read 16 different rows of `a`.

__global__ void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  const int col = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < m && col < n) {
    float sum = 0.0f;
    for (int i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + col];
    c[row * n + col] = sum;
  }
}

extern "C" void launch_matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  matmul<<<dim3(m / 16 + 1, n / 16 + 1), dim3(16, 16)>>>(a, b, c, m, n, k);
}
