// Lesson 10: out[i] = x[i] + y[i], with one tile shared among 1 to 32 warps.
#include <cstdint>

constexpr int kBlockSize = 1024;  // Elements in a tile, whatever the number of threads.
constexpr int kWarpSize = 32;

// The kWidth neighbouring floats that one instruction moves.
// TODO: the number of bytes to which a Pack is aligned.
template <int kWidth>
struct alignas(/*[blank alignment]*/ kWidth * sizeof(float) /*[end]*/) Pack {
  float values[kWidth];
};

// The pointers are to the start of a whole tile, and are multiples of 16.
template <int kThreads>
__device__ void add_whole_tile(const float* x, const float* y, float* out) {
  // TODO: the floats in each access, and how many accesses a thread makes to each array.
  constexpr int kWidth = /*[blank width]*/ kBlockSize / kThreads < 4 ? kBlockSize / kThreads : 4 /*[end]*/;
  constexpr int kIterations = /*[blank iterations]*/ kBlockSize / (kThreads * kWidth) /*[end]*/;

  // A lambda: a small function that is defined where it is used.
  const auto first_of = [](int iteration) -> int {
    // TODO: the position in the tile of the first float of this thread's pack in this iteration.
    return /*[blank first]*/ (iteration * kThreads + threadIdx.x) * kWidth /*[end]*/;
  };

  // Every load comes before the first sum, so that they can all be in flight together.
  Pack<kWidth> a[kIterations], b[kIterations];
#pragma unroll
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    a[iteration] = *reinterpret_cast<const Pack<kWidth>*>(x + first_of(iteration));
    b[iteration] = *reinterpret_cast<const Pack<kWidth>*>(y + first_of(iteration));
  }
#pragma unroll
  for (int iteration = 0; iteration < kIterations; ++iteration) {
#pragma unroll
    for (int i = 0; i < kWidth; ++i) a[iteration].values[i] += b[iteration].values[i];
    *reinterpret_cast<Pack<kWidth>*>(out + first_of(iteration)) = a[iteration];
  }
}

// The first wide_tiles blocks need no mask. The others go one float at a time.
template <int kNumWarps>
__global__ void add(const float* x, const float* y, float* out, int n, int wide_tiles) {
  constexpr int kThreads = kNumWarps * kWarpSize;
  const int start = blockIdx.x * kBlockSize;
  /*[guard whole]*/ if (blockIdx.x < wide_tiles) /*[end]*/ {
    add_whole_tile<kThreads>(x + start, y + start, out + start);
    return;
  }
  const int end = /*[guard end]*/ min(start + kBlockSize, n) /*[end]*/;
#pragma unroll 1  // Do not unroll.
  for (int offset = start + threadIdx.x; offset < end; offset += kThreads) {
    out[offset] = x[offset] + y[offset];
  }
}

bool is_aligned(const float* pointer) { return reinterpret_cast<uintptr_t>(pointer) % 16 == 0; }

template <int kNumWarps>
void launch(const float* x, const float* y, float* out, int n) {
  const int blocks = (n + kBlockSize - 1) / kBlockSize;
  const int wide_tiles = is_aligned(x) && is_aligned(y) && is_aligned(out) ? n / kBlockSize : 0;
  add<kNumWarps><<<blocks, kNumWarps * kWarpSize>>>(x, y, out, n, wide_tiles);
}

// num_warps is a power of two from 1 to 32.
extern "C" void launch_add(const float* x, const float* y, float* out, int n, int num_warps) {
  /*[guard empty]*/ if (n == 0) return; /*[end]*/
  switch (num_warps) {
    case 1: return launch<1>(x, y, out, n);
    case 2: return launch<2>(x, y, out, n);
    case 4: return launch<4>(x, y, out, n);
    case 8: return launch<8>(x, y, out, n);
    case 16: return launch<16>(x, y, out, n);
    case 32: return launch<32>(x, y, out, n);
  }
}
