// One kernel, timed in right and wrong ways. Needs a GPU.
#include <chrono>

#include "stopwatch.cuh"

constexpr int kThreads = 256;

__global__ void add(const float* x, const float* y, float* out, int n) {
  const int offset = blockIdx.x * blockDim.x + threadIdx.x;
  if (offset < n) out[offset] = x[offset] + y[offset];
}

template <class Work>
double on_host_clock(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  const auto stop = std::chrono::steady_clock::now();
  return std::chrono::duration<double, std::milli>(stop - start).count();
}

void report(const char* method, int n, double milliseconds) {
  const double gigabytes = 12e-9 * n;
  const double seconds = 1e-3 * milliseconds;
  std::printf("%-24s n = %8d %8.1f microseconds %7.0f GB/s\n", method, n, 1e6 * seconds,
              gigabytes / seconds);
}

int main() {
  constexpr int kLarge = 1 << 26;
  constexpr int kFitsL2 = 1 << 21;
  constexpr int kRepeats = 100;
  const DeviceArray x(kLarge), y(kLarge), out(kLarge);
  const auto launch = [&](int n) {
    add<<<(n + kThreads - 1) / kThreads, kThreads>>>(x.data(), y.data(), out.data(), n);
  };
  Stopwatch stopwatch;

  report("the first launch", kLarge, stopwatch.once([&] { launch(kLarge); }));
  for (const int n : {1, 98432, kFitsL2, kLarge}) {
    report("honest", n, stopwatch.median([&] { launch(n); }));
  }
  report("host clock, no wait", kLarge, on_host_clock([&] { launch(kLarge); }));
  const float batch = stopwatch.median([&] {
    for (int i = 0; i < kRepeats; ++i) launch(kFitsL2);
  });
  report("back to back, no flush", kFitsL2, batch / kRepeats);
}
