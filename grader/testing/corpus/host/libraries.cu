// Thrust's containers and algorithms, and a device-wide call of CUB's.
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>
#include <thrust/transform.h>

#include <cstdio>
#include <cub/device/device_scan.cuh>

struct Square {
  __device__ int operator()(int x) const { return x % 10 * (x % 10); }
};

int main() {
  constexpr int kCount = 20000;
  thrust::device_vector<int> values(kCount), sums(kCount);
  thrust::sequence(values.begin(), values.end());
  thrust::transform(values.begin(), values.end(), values.begin(), Square());
  const int total = thrust::reduce(values.begin(), values.end());

  size_t bytes = 0;
  cub::DeviceScan::InclusiveSum(nullptr, bytes, values.data().get(), sums.data().get(), kCount);
  thrust::device_vector<char> scratch(bytes);
  cub::DeviceScan::InclusiveSum(scratch.data().get(), bytes, values.data().get(), sums.data().get(),
                                kCount);
  const thrust::host_vector<int> scanned = sums;
  const bool ok = total == kCount / 10 * 285 && scanned[3] == 14 && scanned.back() == total;
  std::puts(ok ? "ok" : "wrong");
  return ok ? 0 : 1;
}
