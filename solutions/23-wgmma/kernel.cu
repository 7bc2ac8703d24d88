// Lesson 23: c = a b in halves, with float sums. One thread loads, and two warpgroups multiply.
// n and k are multiples of 8, so that every row starts on a multiple of 16 bytes, as TMA needs.
#include "hopper_wgmma.cuh"

using hopper::kGroupRows, hopper::kGroupThreads;  // Of a warpgroup: 64 and 128.

constexpr int kTile = 128;  // The side of the output tile. A warpgroup has kGroupRows of its rows.
constexpr int kDepth = 64;  // The number of depths in one step.
constexpr int kConsumers = kTile / kGroupRows * kGroupThreads;  // Threads 0 to 255.
constexpr int kThreads = kConsumers + 32;                       // One more warp has the producer.
constexpr int kMostStages = 6;

using Sums = float[kGroupRows * kTile / kGroupThreads];  // One thread's share.

struct Stage {
  hopper::PanelTile<kTile, kDepth> a;
  hopper::PanelTile<kDepth, kTile> b;
};

// Step s uses stage s % stages, and that stage's two barriers.
extern __shared__ Stage ring[];
__shared__ hopper::Barrier full[kMostStages];   // A phase ends when the stage has been filled.
__shared__ hopper::Barrier empty[kMostStages];  // A phase ends when the stage has been read.

// Starts the copies of one step. They bring every byte of `stage`, and report to `barrier`.
// `load` takes {matrix, row, column}. Each map here describes one matrix, whose number is 0.
__device__ void start_copies(Stage& stage, const CUtensorMap& a, const CUtensorMap& b, int step,
                             hopper::Barrier& barrier) {
  const int first_row = blockIdx.y * kTile;
  const int first_col = blockIdx.x * kTile;
  stage.a.load(a, {0, first_row, step * kDepth}, barrier);
  stage.b.load(b, {0, step * kDepth, first_col}, barrier);
}

// One thread runs this.
__device__ void produce(const CUtensorMap& a, const CUtensorMap& b, int steps, int stages) {
  for (int step = 0; step < steps; ++step) {
    // TODO: as soon as this step's stage is free, start to fill it.
    /*[blank fill]*/ const int stage = step % stages;
    empty[stage].wait(step / stages - 1);
    full[stage].arrive_and_expect(sizeof(Stage));
    start_copies(ring[stage], a, b, step, full[stage]); /*[end]*/
  }
}

// Starts sums += a b, and commits it. This warpgroup's rows of `stage.a` begin at `group_row`.
// kDownColumns tells wgmma that in `stage.b` the depth is the row.
__device__ void start_products(Sums& sums, const Stage& stage, int group_row) {
  hopper::begin_products(sums);
#pragma unroll
  for (int depth = 0; depth < kDepth; depth += 16) {
    // TODO: define `a` and `b`: the descriptors for the 16 terms that start at `depth`.
    /*[blank descriptors]*/ const uint64_t a = stage.a.descriptor(group_row, depth);
    const uint64_t b = stage.b.descriptor(depth, 0); /*[end]*/
    hopper::wgmma<hopper::kDownColumns>(sums, a, b, /*add=*/true);
  }
  hopper::commit_products();
}

// Every thread of both warpgroups runs this.
__device__ void consume(Sums& sums, int steps, int stages) {
  // warp_index() is threadIdx.x / 32.
  const int group_row = hopper::warp_index() / hopper::kGroupWarps * kGroupRows;
  for (int step = 0; step < steps; ++step) {
    // TODO: start the products of this step. Release a stage when its products are complete.
    /*[blank multiply]*/ full[step % stages].wait(step / stages);
    start_products(sums, ring[step % stages], group_row);
    hopper::wait_for_products<1>();  // Those of the step before are complete.
    if (step > 0 && threadIdx.x % 32 == 0) empty[(step - 1) % stages].arrive(); /*[end]*/
  }
  // TODO: make `sums` complete, because the caller reads them next.
  /*[blank drain]*/ hopper::wait_for_products<0>(sums); /*[end]*/
}

// A warp has 16 rows of the output tile, laid out like the sums of 16 `mma` side by side.
__device__ void store(const Sums& sums, __half* c, int m, int n) {
  const int lane = threadIdx.x % 32;
  const int lane_row = blockIdx.y * kTile + threadIdx.x / 32 * hopper::kWarpRows + lane / 4;
  const int lane_col = blockIdx.x * kTile + lane % 4 * 2;
#pragma unroll
  for (int pair = 0; pair < kTile / 4; ++pair) {
    const int row = lane_row + pair % 2 * 8;
    const int col = lane_col + pair / 2 * 8;
    /*[guard store_mask]*/ if (row < m && col < n) /*[end]*/ {
      // A __half2 is two halves, which are stored together.
      *reinterpret_cast<__half2*>(&c[row * n + col]) =
          __floats2half2_rn(sums[2 * pair], sums[2 * pair + 1]);
    }
  }
}

__global__ void __launch_bounds__(kThreads)
    matmul(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b, __half* c,
           int m, int n, int steps, int stages) {
  if (threadIdx.x < stages) {
    full[threadIdx.x].init(1);
    // TODO: how many arrivals end a phase of `empty`, in your `consume`.
    empty[threadIdx.x].init(/*[blank arrivals]*/ kConsumers / 32 /*[end]*/);
  }
  hopper::publish_barriers();

  if (hopper::warp_index() < kConsumers / 32) {
    Sums sums = {};
    hopper::pin(sums);  // Keeps the compiler from moving the zeroing in among the products.
    consume(sums, steps, stages);
    store(sums, c, m, n);
  } else if (threadIdx.x == kConsumers) {
    produce(a, b, steps, stages);
  }
}

int divide_up(int count, int size) { return (count + size - 1) / size; }

// `stages` is from 2 to kMostStages, and k is not 0: a tensor map cannot describe an empty matrix.
extern "C" void launch_matmul_staged(const __half* a, const __half* b, __half* c, int m, int n,
                                     int k, int stages) {
  if (m == 0 || n == 0) return;
  // Each map is of 1 matrix: its rows, its columns, its stride, and the rows of a tile.
  const CUtensorMap a_map = hopper::tensor_map(a, 1, m, k, k * sizeof(__half), kTile);
  const CUtensorMap b_map = hopper::tensor_map(b, 1, k, n, n * sizeof(__half), kDepth);
  const int ring_bytes = stages * sizeof(Stage);
  cudaFuncSetAttribute(matmul, cudaFuncAttributeMaxDynamicSharedMemorySize, ring_bytes);
  const dim3 grid(divide_up(n, kTile), divide_up(m, kTile));
  matmul<<<grid, kThreads, ring_bytes>>>(a_map, b_map, c, m, n, divide_up(k, kDepth), stages);
}

extern "C" void launch_matmul_hopper(const __half* a, const __half* b, __half* c, int m, int n,
                                     int k) {
  launch_matmul_staged(a, b, c, m, n, k, 3);
}
