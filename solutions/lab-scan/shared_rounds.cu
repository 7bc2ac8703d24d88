// Each block scans in shared memory, in rounds, and stores its total. A last kernel adds the carries.

#define BLOCK 512

__global__ void scan_blocks(const int* x, int* out, int* totals, int n) {
  __shared__ int sums[BLOCK];
  const int i = blockIdx.x * BLOCK + threadIdx.x;
  sums[threadIdx.x] = i < n ? x[i] : 0;
  for (int distance = 1; distance < BLOCK; distance *= 2) {
    __syncthreads();
    const int left = threadIdx.x >= distance ? sums[threadIdx.x - distance] : 0;
    __syncthreads();  // All have read.
    sums[threadIdx.x] += left;
  }
  if (i < n) out[i] = sums[threadIdx.x];
  if (threadIdx.x == BLOCK - 1) totals[blockIdx.x] = sums[threadIdx.x];
}

__global__ void add_carries(int* out, const int* scanned_totals, int n) {
  const int i = blockIdx.x * BLOCK + threadIdx.x;
  if (blockIdx.x > 0 && i < n) out[i] += scanned_totals[blockIdx.x - 1];
}

extern "C" void launch_scan(const int* x, int* out, int* scratch, int n) {
  if (n == 0) return;
  const int blocks = (n + BLOCK - 1) / BLOCK;
  scan_blocks<<<blocks, BLOCK>>>(x, out, scratch, n);
  if (blocks == 1) return;
  launch_scan(scratch, scratch, scratch + blocks, blocks);
  add_carries<<<blocks, BLOCK>>>(out, scratch, n);
}
