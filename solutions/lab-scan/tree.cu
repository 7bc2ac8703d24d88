// Each block goes up a tree and down again in shared memory, with two elements for each thread. The
// totals are in memory from cudaMalloc.

constexpr int kThreads = 256;
constexpr int kTile = 2 * kThreads;

__global__ void scan_tiles(const int* x, int* out, int* totals, int n) {
  __shared__ int sums[kTile];
  const int first = blockIdx.x * kTile;
  for (int i = threadIdx.x; i < kTile; i += kThreads) sums[i] = first + i < n ? x[first + i] : 0;
  for (int distance = 1; distance < kTile; distance *= 2) {
    __syncthreads();
    const int i = (threadIdx.x + 1) * 2 * distance - 1;
    if (i < kTile) sums[i] += sums[i - distance];
  }
  for (int distance = kTile / 4; distance > 0; distance /= 2) {
    __syncthreads();
    const int i = (threadIdx.x + 1) * 2 * distance - 1;
    if (i + distance < kTile) sums[i + distance] += sums[i];
  }
  __syncthreads();
  for (int i = threadIdx.x; i < kTile && first + i < n; i += kThreads) out[first + i] = sums[i];
  if (threadIdx.x == 0) totals[blockIdx.x] = sums[kTile - 1];
}

__global__ void add_carries(int* out, const int* scanned_totals, int n) {
  const int i = (blockIdx.x + 1) * kTile + threadIdx.x;
  if (i < n) out[i] += scanned_totals[blockIdx.x];
}

extern "C" void launch_scan(const int* x, int* out, int*, int n) {
  const int tiles = (n + kTile - 1) / kTile;
  int* totals = nullptr;
  if (n == 0 || cudaMalloc(&totals, tiles * sizeof(int)) != cudaSuccess) return;
  scan_tiles<<<tiles, kThreads>>>(x, out, totals, n);
  if (tiles > 1) {
    launch_scan(totals, totals, nullptr, tiles);
    add_carries<<<tiles - 1, kTile>>>(out, totals, n);
  }
  cudaFree(totals);
}
