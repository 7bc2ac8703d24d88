// Lessons 17 and 18, tuned: C = A B in float, all row-major. A is m x k and B is k x n.
//
// An SM issues one instruction a cycle for each 32 multipliers, so every instruction that is not an
// FMA is lost time, and so is every wait. Hence a large tile of C in each thread's registers,
// 16-byte reads of shared memory, and two pipelines: cp.async runs tiles ahead of the arithmetic,
// and the reads of shared memory run one step of k ahead of it.
#include "tuned.cuh"

namespace {

using namespace tuned;

// A warp's lanes form a grid of this shape. A thread's share of C is made of 4 x 4 patches, between
// which lie those of the other lanes.
constexpr int kLanesM = 4;
constexpr int kLanesN = 8;

constexpr int kThreads = 128;  // Small blocks: others compute while one waits at its barrier.
constexpr int kTileK = 16;     // How much of k one stage holds.

// A block's tile of C, and a thread's share of it. With 16 x 8 sums a thread it is no faster.
struct Large {
  static constexpr int kTileM = 64, kTileN = 128, kThreadM = 8, kThreadN = 8, kStages = 4;
  static constexpr int kSpeed = 51;  // TFLOP/s on an H100, with every SM busy.
};
struct Small {
  static constexpr int kTileM = 32, kTileN = 64, kThreadM = 4, kThreadN = 4, kStages = 3;
  static constexpr int kSpeed = 40;
};

// A is stored transposed, so that one read fetches four of its rows. With the padding, the 8 x 4
// elements that a warp copies at once fall into 32 different banks.
template <class T>
struct alignas(16) Stage {
  float a[kTileK][T::kTileM + 4];
  float b[kTileK][T::kTileN];
};

struct Operands {
  const float* a;
  const float* b;
  int m, n, k;
};

// One thread's part in copying a block's tiles of A and B, from the start of k onwards.
template <class T, int kWidth>
class Copier {
 public:
  __device__ Copier(const Operands& in, int first_row, int first_col)
      : in_(in),
        a_(in.a + int64_t{first_row + a_row()} * in.k + a_k()),
        b_(in.b + int64_t{b_k()} * in.n + first_col + b_col()),
        rows_left_(in.m - first_row - a_row()),
        cols_left_(in.n - first_col - b_col()),
        k_left_(in.k) {}

  // Starts to copy the next tiles. What lies outside becomes zero.
  __device__ void fill(Stage<T>& stage) {
    const float* a = a_;
#pragma unroll
    for (int row = 0; row < T::kTileM; row += kRowsOfA, a += int64_t{kRowsOfA} * in_.k) {
#pragma unroll
      for (int k = 0; k < kTileK; k += 8) {
        copy_async<1>(&stage.a[a_k() + k][a_row() + row], a + k,
                      row < rows_left_ && a_k() + k < k_left_);
      }
    }
#pragma unroll
    for (int k = 0; k < kTileK; k += kRowsOfB, b_ += int64_t{kRowsOfB} * in_.n) {
      copy_async<kWidth>(&stage.b[b_k() + k][b_col()], b_, cols_left_ > 0 && b_k() + k < k_left_);
    }
    commit_copies();
    a_ += kTileK;
    k_left_ -= kTileK;
  }

 private:
  // The block copies this many rows at once.
  static constexpr int kRowsOfA = kThreads / 8;
  static constexpr int kRowsOfB = kThreads / (T::kTileN / kWidth);
  static_assert(T::kTileM % kRowsOfA == 0 && kTileK % kRowsOfB == 0);

  __device__ static int a_row() { return threadIdx.x / 8; }
  __device__ static int a_k() { return threadIdx.x % 8; }
  __device__ static int b_k() { return threadIdx.x / (T::kTileN / kWidth); }
  __device__ static int b_col() { return threadIdx.x % (T::kTileN / kWidth) * kWidth; }

  const Operands& in_;
  const float* a_;
  const float* b_;
  int rows_left_, cols_left_, k_left_;
};

// What a thread needs for one step of k: a piece of a column of A, and of a row of B.
template <class T>
struct Fragments {
  Pack<float, 4> a[T::kThreadM / 4];
  Pack<float, 4> b[T::kThreadN / 4];

  __device__ void read(const Stage<T>& stage, int k, int row, int col) {
#pragma unroll
    for (int i = 0; i < T::kThreadM / 4; ++i) a[i] = load<4>(&stage.a[k][row + i * kLanesM * 4]);
#pragma unroll
    for (int j = 0; j < T::kThreadN / 4; ++j) b[j] = load<4>(&stage.b[k][col + j * kLanesN * 4]);
  }

  __device__ void multiply_into(float (&sums)[T::kThreadM][T::kThreadN]) const {
#pragma unroll
    for (int i = 0; i < T::kThreadM; ++i) {
#pragma unroll
      for (int step = 0; step < T::kThreadN; ++step) {
        // Back and forth, so that each FMA shares an operand with the one before it.
        const int j = i % 2 == 0 ? step : T::kThreadN - 1 - step;
        sums[i][j] += a[i / 4].at[i % 4] * b[j / 4].at[j % 4];
      }
    }
  }
};

// A 16-byte store takes four consecutive registers, like a 16-byte read of B. Stored directly, each
// sum would have to share a register bank with its factor from B, and FMAs would wait for operands.
// Adding zero copies the sums, which leaves ptxas free to place them.
template <class T, int kWidth>
__device__ void write_sums(const float (&sums)[T::kThreadM][T::kThreadN], float* c, int m, int n,
                           int first_row, int first_col) {
#pragma unroll
  for (int i = 0; i < T::kThreadM; ++i) {
    const int row = first_row + i / 4 * kLanesM * 4 + i % 4;
#pragma unroll
    for (int j = 0; j < T::kThreadN; j += kWidth) {
      const int col = first_col + j / 4 * kLanesN * 4 + j % 4;
      Pack<float, kWidth> pack;
#pragma unroll
      for (int e = 0; e < kWidth; ++e) pack.at[e] = sums[i][j + e] + 0.0f;
      if (row < m && col < n) store(c + int64_t{row} * n + col, pack);
    }
  }
}

// kWidth is that of the accesses to B and C, and divides n.
template <class T, int kWidth>
__global__ void __launch_bounds__(kThreads, 2) matmul(Operands in, float* c) {
  constexpr int kWarpM = kLanesM * T::kThreadM;
  constexpr int kWarpN = kLanesN * T::kThreadN;
  static_assert(T::kTileM / kWarpM * (T::kTileN / kWarpN) * kWarpSize == kThreads);
  extern __shared__ float4 memory[];
  Stage<T>* stages = reinterpret_cast<Stage<T>*>(memory);
  const int tiles_across = ceil_div(in.n, T::kTileN);
  const int first_row = blockIdx.x / tiles_across * T::kTileM;
  const int first_col = blockIdx.x % tiles_across * T::kTileN;

  // Lanes 0 and 1 share their columns, and lanes 0 and 2 their rows. Shared memory serves such
  // pairs together, which halves the cycles of a 16-byte read.
  const unsigned warp = threadIdx.x / kWarpSize;
  const unsigned lane = threadIdx.x % kWarpSize;
  const int row = warp / (T::kTileN / kWarpN) * kWarpM + (lane / (2 * kLanesN) * 2 + lane % 2) * 4;
  const int col = warp % (T::kTileN / kWarpN) * kWarpN + lane / 2 % kLanesN * 4;

  Copier<T, kWidth> copier(in, first_row, first_col);
#pragma unroll
  for (int stage = 0; stage < T::kStages - 1; ++stage) copier.fill(stages[stage]);
  wait_for_copies<T::kStages - 2>();
  __syncthreads();  // Every thread's part of the first stage has arrived.

  float sums[T::kThreadM][T::kThreadN] = {};
  Fragments<T> fragments[2];
  fragments[0].read(stages[0], 0, row, col);
  int stage = 0;
  int before = T::kStages - 1;
#pragma unroll 1
  for (int first_k = 0; first_k < in.k; first_k += kTileK) {
#pragma unroll
    for (int k = 0; k < kTileK; ++k) {
      if (k == kTileK - 1) {
        wait_for_copies<T::kStages - 2>();
        __syncthreads();  // The next stage has arrived, and nobody reads this one any more.
        before = stage;
        stage = stage + 1 == T::kStages ? 0 : stage + 1;
      }
      fragments[(k + 1) % 2].read(stages[stage], (k + 1) % kTileK, row, col);
      if (k == 0) copier.fill(stages[before]);  // The last barrier freed it.
      fragments[k % 2].multiply_into(sums);
    }
  }
  wait_for_copies<0>();  // Those past the end of k, which only write zeros.
  write_sums<T, kWidth>(sums, c, in.m, in.n, first_row + row, first_col + col);
}

template <class T>
void launch(const Operands& in, float* c) {
  const auto kernel = aligned(in.b, c) && in.n % 4 == 0 ? matmul<T, 4> : matmul<T, 1>;
  constexpr int kBytes = T::kStages * sizeof(Stage<T>);
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, kBytes);
  const int blocks = ceil_div(in.m, T::kTileM) * ceil_div(in.n, T::kTileN);
  kernel<<<blocks, kThreads, kBytes>>>(in, c);
}

}  // namespace

extern "C" void launch_matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  if (m == 0 || n == 0) return;
  const auto chosen = cost_of<Large>(m, n) <= cost_of<Small>(m, n) ? launch<Large> : launch<Small>;
  chosen({a, b, m, n, k}, c);
}
