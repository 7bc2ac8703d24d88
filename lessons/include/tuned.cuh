// What the tuned kernels in bench/kernels share: the choice of a tile, wide accesses, an
// elementwise skeleton, a reduction over a block, and asynchronous copies.
#pragma once

#include <climits>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace tuned {

constexpr unsigned kWarpSize = 32;

__host__ __device__ constexpr int ceil_div(int a, int b) { return a / b + (a % b != 0); }

// The entries return nothing, so a call that cannot be served ends the program.
inline void require(bool condition, const char* complaint) {
  if (condition) return;
  std::fprintf(stderr, "%s\n", complaint);
  std::exit(1);
}

inline int multiprocessors() {
  int device = 0;
  int count = 0;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, device);
  require(count > 0, "there is no CUDA device");
  return count;
}

// How long the busiest SM needs for its tiles of an m x n product, in a unit that serves only to
// compare tilings. Large tiles have the better Tiling::kSpeed, and small ones leave fewer SMs idle.
template <class Tiling>
double cost_of(int m, int n) {
  const int tiles = ceil_div(m, Tiling::kTileM) * ceil_div(n, Tiling::kTileN);
  return 1.0 * ceil_div(tiles, multiprocessors()) * Tiling::kTileM * Tiling::kTileN /
         Tiling::kSpeed;
}

// Instructions name shared memory by a 32-bit address of its own.
__device__ inline unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

// Whether a 16-byte access is legal at each of these addresses.
template <class... T>
bool aligned(const T*... pointers) {
  return ((reinterpret_cast<uintptr_t>(pointers) % 16 == 0) && ...);
}

// Neighbouring elements that one instruction moves: 16 bytes of them, or a single one.
template <class T, int kWidth>
struct Pack {
  static_assert(kWidth == 1 || kWidth * sizeof(T) == 16);
  T at[kWidth];
};

template <int kWidth, class T>
__device__ Pack<T, kWidth> load(const T* from) {
  if constexpr (kWidth == 1) {
    return {*from};
  } else {
    const uint4 bits = *reinterpret_cast<const uint4*>(from);
    Pack<T, kWidth> pack;
    memcpy(static_cast<void*>(&pack), &bits, sizeof bits);
    return pack;
  }
}

template <int kWidth, class T>
__device__ void store(T* to, const Pack<T, kWidth>& pack) {
  if constexpr (kWidth == 1) {
    *to = pack.at[0];
  } else {
    uint4 bits;
    memcpy(&bits, &pack, sizeof bits);
    *reinterpret_cast<uint4*>(to) = bits;
  }
}

template <int kWidth, class Op, class... In>
__device__ Pack<float, kWidth> apply(Op op, Pack<In, kWidth>... in) {
  Pack<float, kWidth> result;
#pragma unroll
  for (int i = 0; i < kWidth; ++i) result.at[i] = op(in.at[i]...);
  return result;
}

// Whole tiles need no mask, so all of a thread's loads are in flight before it uses the first.
template <int kThreads, int kValues, int kWidth, class Op, class... In>
__global__ void __launch_bounds__(kThreads) map_tiles(Op op, float* out, int n, const In*... in) {
  constexpr unsigned kTile = kThreads * kValues;
  constexpr int kPacks = kValues / kWidth;
  const unsigned tiles = n / kTile;
#pragma unroll 1
  for (unsigned tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
    const size_t first = tile * kTile + threadIdx.x * kWidth;
    Pack<float, kWidth> results[kPacks];
#pragma unroll
    for (int i = 0; i < kPacks; ++i) {
      results[i] = apply<kWidth>(op, load<kWidth>(in + first + i * kThreads * kWidth)...);
    }
#pragma unroll
    for (int i = 0; i < kPacks; ++i) store(out + first + i * kThreads * kWidth, results[i]);
  }
  // The first block starts early, so the ragged end that it takes on delays nothing.
  if (blockIdx.x != 0) return;
#pragma unroll 1
  for (unsigned i = tiles * kTile + threadIdx.x; i < n; i += kThreads) out[i] = op(in[i]...);
}

// out[i] = op(in[i]...), with kValues elements a thread. `out` may be one of the inputs.
template <int kThreads, int kValues, class Op, class... In>
void map(Op op, float* out, int n, int max_blocks, const In*... in) {
  if (n == 0) return;
  const int blocks = min(ceil_div(n, kThreads * kValues), max_blocks);
  if (aligned(out, in...)) {
    map_tiles<kThreads, kValues, 4><<<blocks, kThreads>>>(op, out, n, in...);
  } else {
    map_tiles<kThreads, kValues, 1><<<blocks, kThreads>>>(op, out, n, in...);
  }
}

struct Sum {
  static constexpr float kIdentity = 0.0f;
  __device__ static float of(float a, float b) { return a + b; }
};

template <class Op>
__device__ float reduce_warp(float value) {
#pragma unroll
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2) {
    value = Op::of(value, __shfl_xor_sync(~0u, value, distance));
  }
  return value;
}

// Every thread of a block of whole warps must call this, and every one gets the result. Each Op has
// its own shared memory: a second call with the same Op would need a barrier before it.
template <class Op>
__device__ float reduce_block(float value) {
  __shared__ float of_warp[kWarpSize];
  const unsigned lane = threadIdx.x % kWarpSize;
  value = reduce_warp<Op>(value);
  if (lane == 0) of_warp[threadIdx.x / kWarpSize] = value;
  __syncthreads();  // No warp reads the partial results before all are written.
  return reduce_warp<Op>(lane < blockDim.x / kWarpSize ? of_warp[lane] : Op::kIdentity);
}

// Starts to copy kWidth elements from global to shared memory. If `inside` is false it reads
// nothing and writes zeros. Before sm_80 there is no cp.async, and the copy is an ordinary one.
template <int kWidth, class T>
__device__ void copy_async(T* to, const T* from, bool inside) {
#if __CUDA_ARCH__ >= 800
  constexpr int kBytes = kWidth * sizeof(T);
  const unsigned address = shared_address(to);
  const int read = inside ? kBytes : 0;
  if constexpr (kBytes == 16) {  // Only this size can bypass the L1.
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(address), "l"(from),
                 "r"(read));
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(address), "l"(from),
                 "n"(kBytes), "r"(read));
  }
#else
  store(to, inside ? load<kWidth>(from) : Pack<T, kWidth>{});
#endif
}

// Closes the group of copies that this thread has started since the last call.
__device__ inline void commit_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;");
#endif
}

// Waits for all but the newest kPending of this thread's groups. Other threads' need a barrier too.
template <int kPending>
__device__ void wait_for_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_group %0;" ::"n"(kPending) : "memory");
#endif
}

}  // namespace tuned
