// Each thread loops over a run of its own, and one thread scans the runs' totals. The loads are
// scattered, and the span is long.

constexpr int kRun = 256;

__global__ void sum_runs(const int* x, int* totals, int n) {
  const int run = blockIdx.x * blockDim.x + threadIdx.x;
  int total = 0;
  for (int i = run * kRun; i < min((run + 1) * kRun, n); ++i) total += x[i];
  totals[run] = total;
}

__global__ void scan_totals(int* totals, int runs) {
  int carry = 0;
  for (int run = 0; run < runs; ++run) {
    const int total = totals[run];
    totals[run] = carry;
    carry += total;
  }
}

__global__ void scan_runs(const int* x, int* out, const int* carries, int n) {
  const int run = blockIdx.x * blockDim.x + threadIdx.x;
  int total = carries[run];
  for (int i = run * kRun; i < min((run + 1) * kRun, n); ++i) out[i] = total += x[i];
}

extern "C" void launch_scan(const int* x, int* out, int* scratch, int n) {
  const int blocks = n / kRun / 32 + 1;
  sum_runs<<<blocks, 32>>>(x, scratch, n);
  scan_totals<<<1, 1>>>(scratch, blocks * 32);
  scan_runs<<<blocks, 32>>>(x, out, scratch, n);
}
