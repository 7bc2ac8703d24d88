// The product of matmul_half.cu with TMA and wgmma: C = A B, all row-major, with half inputs and
// float sums. With a bias, C = relu(A B + bias[column]). It needs sm_90a.
//
// The aim is that the tensor cores never wait. A block stays on its SM and takes tile after tile.
// One thread, the producer, keeps a ring of stages full, also across the end of a tile. The
// consumers, a warpgroup for each 64 rows, always have a wgmma queued behind the one that runs, and
// send off one tile's results while they multiply the next.
#include <algorithm>

#include "tuned_aligned.cuh"
#include "tuned_hopper.cuh"
#include "tuned_mma.cuh"

namespace {

using namespace hopper;
using namespace tuned;

constexpr int kTileK = kPanelCols;
constexpr int kBand = 16;  // Rows of tiles that run together, and share B in the L2.

// A block's tile of C. The stages and the outboxes fill the SM's shared memory.
struct Large {
  static constexpr int kTileM = 128, kTileN = 256, kStages = 4;
  static constexpr int kSpeed = 780;  // TFLOP/s on an H100, with every SM busy.
};
struct Small {
  static constexpr int kTileM = 64, kTileN = 128, kStages = 8;
  static constexpr int kSpeed = 560;
};

template <class T>
constexpr int kConsumerWarps = T::kTileM / kWarpRows;
template <class T>
constexpr int kThreads = kConsumerWarps<T>* kWarpSize + kGroupThreads;

template <class T>
struct Shared {
  struct Stage {
    PanelTile<T::kTileM, kTileK> a;
    PanelTile<kTileK, T::kTileN> b;
  };
  Ring<Stage, T::kStages> ring;
  Outbox<T::kTileN> outboxes[kConsumerWarps<T>];
};

struct Product {
  CUtensorMap a, b, c;
  const __half* bias;
  int m, n, k;
};

// Calls visit(first row, first column) for each of this block's tiles. Consecutive blocks go down a
// band of rows before they move right.
template <class T, class Visit>
__device__ void for_my_tiles(const Product& product, Visit visit) {
  const int down = ceil_div(product.m, T::kTileM);
  const int across = ceil_div(product.n, T::kTileN);
#pragma unroll 1
  for (int tile = blockIdx.x; tile < down * across; tile += gridDim.x) {
    const int band_start = tile / (kBand * across) * kBand;
    const int band_rows = min(kBand, down - band_start);
    const int in_band = tile % (kBand * across);
    visit((band_start + in_band % band_rows) * T::kTileM, in_band / band_rows * T::kTileN);
  }
}

template <class T>
__device__ void produce(Shared<T>& shared, const Product& product) {
  unsigned turn = 0;
  for_my_tiles<T>(product, [&](int row, int col) {
#pragma unroll 1
    for (int k = 0; k < product.k; k += kTileK) {
      shared.ring.fill(turn++, [&](auto& stage, Barrier& full) {
        stage.a.load(product.a, {0, row, k}, full);
        stage.b.load(product.b, {0, k, col}, full);
      });
    }
  });
}

// `bias` starts at the tile's first column, and `cols` of it exist.
template <int kCount>
__device__ void add_bias_and_relu(float (&sums)[kCount], const __half* bias, int cols) {
#pragma unroll
  for (int i = 0; i < kCount; ++i) {
    const int col = i / 4 * 8 + threadIdx.x % 4 * 2 + i % 2;
    sums[i] = fmaxf(sums[i] + (col < cols ? __half2float(bias[col]) : 0.0f), 0.0f);
  }
}

template <class T>
__device__ void consume(Shared<T>& shared, const Product& product, int warp) {
  auto& outbox = shared.outboxes[warp];
  constexpr int kPanels = Outbox<T::kTileN>::kPanels;
  const int steps = ceil_div(product.k, kTileK);
  const int group_row = warp / kGroupWarps * kGroupRows;

  float sums[T::kTileN / 2] = {};
  unsigned results[T::kTileN / 16][4] = {};  // Those of the tile before,
  Corner results_corner{0, -1, -1};          // if there is one.
  unsigned turn = 0;
  for_my_tiles<T>(product, [&](int row, int col) {
#pragma unroll 1
    for (int step = 0; step < steps; ++step, ++turn) {
      const auto& stage = shared.ring.wait_until_full(turn);
      begin_products(sums);
#pragma unroll
      for (int k = 0; k < kTileK; k += 16) {
        wgmma<kDownColumns>(sums, stage.a.descriptor(group_row, k), stage.b.descriptor(k, 0),
                            step > 0 || k > 0);
      }
      commit_products();
      wait_for_products<1>();  // Those of the step before, whose stage is now free.
      if (step > 0) shared.ring.release(turn - 1);

        // All SMs end their tiles together, so stores that went at once would queue for the L2.
#pragma unroll
      for (int panel = 0; panel < kPanels; ++panel) {
        if (step == steps / kPanels * panel && results_corner.row >= 0) {
          outbox.send(product.c, results_corner, results, panel);
        }
      }
    }
    wait_for_products<0>(sums);
    shared.ring.release(turn - 1);
    if (product.bias) add_bias_and_relu(sums, product.bias + col, product.n - col);
    round_to_squares(results, sums);
    results_corner = {0, row + warp * kWarpRows, col};
  });
  outbox.send_all(product.c, results_corner, results);
  outbox.close();
}

template <class T>
__global__ void __launch_bounds__(kThreads<T>, 1) matmul(const __grid_constant__ Product product) {
  extern __shared__ __align__(1024) char memory[];
  Shared<T>& shared = *reinterpret_cast<Shared<T>*>(memory);
  if (threadIdx.x == 0) shared.ring.init(kConsumerWarps<T>);
  if (threadIdx.x == kWarpSize) {
    prefetch(product.a);
    prefetch(product.b);
    prefetch(product.c);
  }
  publish_barriers();

  // Three warpgroups start with 168 registers a thread, too few for 128 sums and 64 results.
  constexpr bool kShortOfRegisters = T::kTileN == 256;
  const int warp = warp_index();
  if (warp >= kConsumerWarps<T>) {
    if constexpr (kShortOfRegisters) give_registers<40>();
    if (threadIdx.x == kConsumerWarps<T> * kWarpSize) produce(shared, product);
  } else {
    if constexpr (kShortOfRegisters) take_registers<232>();
    consume(shared, product, warp);
  }
}

template <class T>
void launch(const AlignedMatrix<const __half>& a, const AlignedMatrix<const __half>& b,
            const __half* bias, const AlignedMatrix<__half>& c, int m, int n, int k) {
  const Product product{tensor_map(a.data(), 1, m, k, a.pitch(), T::kTileM),
                        tensor_map(b.data(), 1, k, n, b.pitch(), kTileK),
                        tensor_map(c.data(), 1, m, n, c.pitch(), kWarpRows),
                        bias,
                        m,
                        n,
                        k};
  // The fewest blocks that need no more rounds than one on each SM would. They finish sooner.
  const int tiles = ceil_div(m, T::kTileM) * ceil_div(n, T::kTileN);
  const int blocks = ceil_div(tiles, ceil_div(tiles, multiprocessors()));
  constexpr int kBytes = sizeof(Shared<T>);
  cudaFuncSetAttribute(matmul<T>, cudaFuncAttributeMaxDynamicSharedMemorySize, kBytes);
  matmul<T><<<blocks, kThreads<T>, kBytes>>>(product);
}

}  // namespace

extern "C" void launch_matmul_wgmma(const __half* a, const __half* b, const __half* bias, __half* c,
                                    int m, int n, int k) {
  if (m == 0 || n == 0) return;
  const AlignedMatrix<const __half> aligned_a(a, m, k), aligned_b(b, k, n);
  const AlignedMatrix<__half> aligned_c(c, m, n);
  const auto chosen = cost_of<Large>(m, n) <= cost_of<Small>(m, n) ? launch<Large> : launch<Small>;
  chosen(aligned_a, aligned_b, bias, aligned_c, m, n, std::max(k, 1));
}

// Lesson 23's entry.
extern "C" void launch_matmul_hopper(const __half* a, const __half* b, __half* c, int m, int n,
                                     int k) {
  launch_matmul_wgmma(a, b, nullptr, c, m, n, k);
}
