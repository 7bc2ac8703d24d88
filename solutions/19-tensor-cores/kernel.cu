// Lesson 19: c = a b in halves, or relu(a b + bias) if there is a bias. The sums are floats.
#include "fragment.cuh"

using fragment::kM, fragment::kN, fragment::kK;

constexpr int kDepth = 32;     // The number of depths in one step.
constexpr int kThreads = 128;  // Four warps, each with a quarter of the output tile.

// What c holds in column `col`, given the finished sum. `bias` may be null.
__device__ __half epilogue(float sum, const __half* bias, int col) {
  // TODO: the body. Round only once.
  /*[blank epilogue]*/ if (bias != nullptr)
    sum = fmaxf(sum + __half2float(bias[col]), 0.0f);
  return __float2half(sum); /*[end]*/
}

template <int kTile>
__global__ void matmul(const __half* a, const __half* b, const __half* bias, __half* c, int m,
                       int n, int k) {
  constexpr int kWarpTile = kTile / 2;
  constexpr int kDown = kWarpTile / kM;  // A warp's quarter, in fragments.
  constexpr int kAcross = kWarpTile / kN;
  __shared__ fragment::Tile<kTile, kDepth> a_tile;
  __shared__ fragment::Tile<kDepth, kTile> b_tile;
  const int first_row = blockIdx.y * kTile;
  const int first_col = blockIdx.x * kTile;
  const int lane = threadIdx.x % 32;
  const int warp = threadIdx.x / 32;
  const int warp_row = warp / 2 * kWarpTile;  // The quarter's corner, in the output tile.
  const int warp_col = warp % 2 * kWarpTile;

  fragment::Sums sums[kDown][kAcross] = {};
  for (int first_k = 0; first_k < k; first_k += kDepth) {
    fragment::load_tile<kThreads>(a_tile, a, m, k, first_row, first_k);
    fragment::load_tile<kThreads>(b_tile, b, k, n, first_k, first_col);
    __syncthreads();  // No cell is read before it is filled.
#pragma unroll
    for (int depth = 0; depth < kDepth; depth += kK) {
      // TODO: add the kK terms that start at `depth` to all of `sums`.
      /*[blank multiply]*/ fragment::B b_parts[kAcross];
      for (int j = 0; j < kAcross; ++j) {
        b_parts[j] = fragment::load_b(b_tile, depth, warp_col + j * kN);
      }
      for (int i = 0; i < kDown; ++i) {
        const fragment::A a_part = fragment::load_a(a_tile, warp_row + i * kM, depth);
        for (int j = 0; j < kAcross; ++j) fragment::mma(sums[i][j], a_part, b_parts[j]);
      } /*[end]*/
    }
    __syncthreads();  // No cell is refilled while it is still to be read.
  }

#pragma unroll
  for (int i = 0; i < kDown; ++i) {
#pragma unroll
    for (int j = 0; j < kAcross; ++j) {
#pragma unroll
      for (int slot = 0; slot < 4; ++slot) {
        // TODO: define `y` and `x`: the row and the column of this slot within its fragment.
        /*[blank layout]*/ const int y = lane / 4 + slot / 2 * 8;
        const int x = lane % 4 * 2 + slot % 2; /*[end]*/

        const int row = first_row + warp_row + i * kM + y;
        const int col = first_col + warp_col + j * kN + x;
        /*[guard store_mask]*/ if (row < m && col < n) /*[end]*/ {
          c[row * n + col] = epilogue(sums[i][j].slots[slot], bias, col);
        }
      }
    }
  }
}

int divide_up(int count, int size) { return (count + size - 1) / size; }

// `tile` is 32, 64 or 128.
extern "C" void launch_matmul_tiled(const __half* a, const __half* b, const __half* bias, __half* c,
                                    int m, int n, int k, int tile) {
  if (m == 0 || n == 0) return;
  const auto kernel = tile == 32 ? matmul<32> : tile == 64 ? matmul<64> : matmul<128>;
  kernel<<<dim3(divide_up(n, tile), divide_up(m, tile)), kThreads>>>(a, b, bias, c, m, n, k);
}

extern "C" void launch_matmul_half(const __half* a, const __half* b, const __half* bias, __half* c,
                                   int m, int n, int k) {
  launch_matmul_tiled(a, b, bias, c, m, n, k, 64);
}
