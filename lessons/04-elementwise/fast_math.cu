// What the fast sine loses in accuracy, and what it gains in speed. Needs a GPU.
#include <cmath>

#include "stopwatch.cuh"

constexpr int kThreads = 256;

template <bool kFast>
__global__ void sine(const float* x, float scale, int repeats, float* out, int n) {
  const int offset = blockIdx.x * blockDim.x + threadIdx.x;
  if (offset >= n) return;
  float value = x[offset] * scale;
  for (int i = 0; i < repeats; ++i) value = kFast ? __sinf(value) : sinf(value);
  out[offset] = value;
}

template <bool kFast>
void report(const char* name, const float* x, float* out, int n) {
  constexpr int kCompared = 65536;
  std::vector<float> angles(kCompared), sines(kCompared);
  check(cudaMemcpy(angles.data(), x, kCompared * sizeof(float), cudaMemcpyDeviceToHost));
  for (const float scale : {3.0f, 1e3f, 1e5f}) {
    sine<kFast><<<kCompared / kThreads, kThreads>>>(x, scale, 1, out, kCompared);
    check(cudaMemcpy(sines.data(), out, kCompared * sizeof(float), cudaMemcpyDeviceToHost));
    double worst = 0;
    for (int i = 0; i < kCompared; ++i) {
      worst = std::fmax(worst, std::abs(sines[i] - std::sin(double{angles[i] * scale})));
    }
    std::printf("%-7s angles up to %6.0f: worst error %.1e\n", name, scale, worst);
  }

  Stopwatch stopwatch;
  for (const int repeats : {1, 32}) {
    const float milliseconds = stopwatch.median(
        [&] { sine<kFast><<<n / kThreads, kThreads>>>(x, 3.0f, repeats, out, n); });
    std::printf("%-7s %2d for each element: %.3f ms\n", name, repeats, milliseconds);
  }
}

int main() {
  constexpr int kElements = 1 << 26;
  const DeviceArray x(kElements), out(kElements);
  report<false>("sinf", x.data(), out.data(), kElements);
  report<true>("__sinf", x.data(), out.data(), kElements);
}
