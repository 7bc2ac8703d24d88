// What it costs to check every launch of a small kernel. Needs a GPU.
#include "stopwatch.cuh"

__global__ void negate(float* x) { x[threadIdx.x] = -x[threadIdx.x]; }

template <class Check>
void report(const char* name, Check after_each) {
  constexpr int kLaunches = 200;
  constexpr int kThreads = 256;
  const DeviceArray x(kThreads);
  const float milliseconds = Stopwatch().median([&] {
    for (int i = 0; i < kLaunches; ++i) {
      negate<<<1, kThreads>>>(x.data());
      after_each();
    }
  });
  std::printf("%-22s %.1f microseconds a launch\n", name, 1000 * milliseconds / kLaunches);
}

int main() {
  report("nothing", [] {});
  report("cudaGetLastError", [] { check(cudaGetLastError()); });
  report("cudaDeviceSynchronize", [] { check(cudaDeviceSynchronize()); });
}
