// Hopper's matrix instruction (wgmma) on halves with float sums, and the way out for its results.
// It needs sm_90a.
//
// A warpgroup, four warps in a row, multiplies 64 x 16 of A by 16 x N of B. Each warp gets 16 rows
// of the sums, N / 2 for each lane, laid out like those of N / 8 mma.sync side by side.
#pragma once

#include "hopper_tma.cuh"

namespace hopper {

constexpr int kGroupWarps = 4;
constexpr int kGroupThreads = kGroupWarps * kWarpSize;
constexpr int kGroupRows = 64;
constexpr int kWarpRows = 16;

// Through a shuffle, so that the compiler knows that the lanes agree. It then keeps what follows
// from the index in uniform registers, where wgmma wants its descriptors.
__device__ inline int warp_index() { return __shfl_sync(~0u, threadIdx.x / kWarpSize, 0); }

// A whole warpgroup lowers its registers a thread to kCount, or waits until it can raise them.
template <int kCount>
__device__ void give_registers() {
  asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(kCount));
}

template <int kCount>
__device__ void take_registers() {
  asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(kCount));
}

// Panels side by side.
template <int kRows, int kCols>
struct PanelTile {
  static constexpr int kPanels = kCols / kPanelCols;
  Panel<kRows> panels[kPanels];

  // One thread starts the copies.
  __device__ void load(const CUtensorMap& from, Corner at, Barrier& barrier) {
#pragma unroll
    for (int i = 0; i < kPanels; ++i) {
      load_panel(panels[i], from, {at.matrix, at.row, at.col + i * kPanelCols}, barrier);
    }
  }

  // Tells wgmma of the operand whose corner is (row, col), with `row` a multiple of 8. In units of
  // 16 bytes: its address, the distance to the next panel, and to the next 8 rows. Then the
  // swizzle.
  __device__ uint64_t descriptor(unsigned row, unsigned col) const {
    const unsigned start = shared_address(this) % (1 << 18) / 16;
    const unsigned offset = ((col / kPanelCols * kRows + row) * kPanelCols + col % kPanelCols) / 8;
    constexpr unsigned kToNextPanel = sizeof(Panel<kRows>) / 16;
    constexpr uint64_t kToNextRows = sizeof(Panel<8>) / 16;
    constexpr uint64_t kSwizzle128 = 1;
    return (start + offset + (kToNextPanel << 16)) | kToNextRows << 32 | kSwizzle128 << 62;
  }
};

// Which way k runs in B's tile: along its rows, as in A's, or down its columns.
enum Layout { kAlongRows, kDownColumns };

// An asm statement must name each register, and the instruction has up to 128 sums.
#define HOPPER_8(i)                                                                          \
  "+f"(sums[i]), "+f"(sums[i + 1]), "+f"(sums[i + 2]), "+f"(sums[i + 3]), "+f"(sums[i + 4]), \
      "+f"(sums[i + 5]), "+f"(sums[i + 6]), "+f"(sums[i + 7])
#define HOPPER_32(i) HOPPER_8(i), HOPPER_8(i + 8), HOPPER_8(i + 16), HOPPER_8(i + 24)
#define HOPPER_FIRST_32                                                                    \
  "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,%16,%17,%18,%19,%20,%21,%22,%23," \
  "%24,%25,%26,%27,%28,%29,%30,%31"
#define HOPPER_FIRST_64                                                                  \
  HOPPER_FIRST_32                                                                        \
  ",%32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,%45,%46,%47,%48,%49,%50,%51,%52" \
  ",%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63"
#define HOPPER_FIRST_128                                                                 \
  HOPPER_FIRST_64                                                                        \
  ",%64,%65,%66,%67,%68,%69,%70,%71,%72,%73,%74,%75,%76,%77,%78,%79,%80,%81,%82,%83,%84" \
  ",%85,%86,%87,%88,%89,%90,%91,%92,%93,%94,%95,%96,%97,%98,%99,%100,%101,%102,%103"     \
  ",%104,%105,%106,%107,%108,%109,%110,%111,%112,%113,%114,%115,%116,%117,%118,%119"     \
  ",%120,%121,%122,%123,%124,%125,%126,%127"

// Starts sums = A B, or with `add` sums += A B, from two descriptors. N is 128 or 256.
template <Layout kB, int kCount>
__device__ void wgmma(float (&sums)[kCount], uint64_t a, uint64_t b, bool add) {
  if constexpr (kCount == 64) {
    asm volatile(
        "{ .reg .pred p; setp.ne.u32 p, %66, 0;"
        " wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16"
        " {" HOPPER_FIRST_64 "}, %64, %65, p, 1, 1, 0, %67; }"
        : HOPPER_32(0), HOPPER_32(32)
        : "l"(a), "l"(b), "r"(int{add}), "n"(int{kB}));
  } else {
    static_assert(kCount == 128);
    asm volatile(
        "{ .reg .pred p; setp.ne.u32 p, %130, 0;"
        " wgmma.mma_async.sync.aligned.m64n256k16.f32.f16.f16"
        " {" HOPPER_FIRST_128 "}, %128, %129, p, 1, 1, 0, %131; }"
        : HOPPER_32(0), HOPPER_32(32), HOPPER_32(64), HOPPER_32(96)
        : "l"(a), "l"(b), "r"(int{add}), "n"(int{kB}));
  }
}

// The same with A in registers, each warp's 16 x 16 as for mma.sync. N is 64 or 128.
template <Layout kB, int kCount>
__device__ void wgmma(float (&sums)[kCount], const unsigned (&a)[4], uint64_t b, bool add) {
  if constexpr (kCount == 32) {
    asm volatile(
        "{ .reg .pred p; setp.ne.u32 p, %37, 0;"
        " wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16"
        " {" HOPPER_FIRST_32 "}, {%32, %33, %34, %35}, %36, p, 1, 1, %38; }"
        : HOPPER_32(0)
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b), "r"(int{add}), "n"(int{kB}));
  } else {
    static_assert(kCount == 64);
    asm volatile(
        "{ .reg .pred p; setp.ne.u32 p, %69, 0;"
        " wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16"
        " {" HOPPER_FIRST_64 "}, {%64, %65, %66, %67}, %68, p, 1, 1, %70; }"
        : HOPPER_32(0), HOPPER_32(32)
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b), "r"(int{add}), "n"(int{kB}));
  }
}

#undef HOPPER_8
#undef HOPPER_32
#undef HOPPER_FIRST_32
#undef HOPPER_FIRST_64
#undef HOPPER_FIRST_128

// No instruction: it only stops the compiler from moving a use of these registers across this
// point.
template <int kCount>
__device__ void pin(float (&sums)[kCount]) {
#pragma unroll
  for (int i = 0; i < kCount; ++i) asm volatile("" : "+f"(sums[i])::"memory");
}

template <int kSquares>
__device__ void pin(unsigned (&squares)[kSquares][4]) {
#pragma unroll
  for (int i = 0; i < kSquares * 4; ++i) asm volatile("" : "+r"(squares[i / 4][i % 4])::"memory");
}

// Opens a group of wgmma. Name the registers that it will use.
template <class... Registers>
__device__ void begin_products(Registers&... registers) {
  (pin(registers), ...);
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

__device__ inline void commit_products() {
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

// Waits for all but the newest kPending groups. Name the sums that may be read after it.
template <int kPending, class... Registers>
__device__ void wait_for_products(Registers&... finished) {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(kPending) : "memory");
  (pin(finished), ...);
}

// One warp's results, 16 x kCols, pass through here a panel at a time and leave by TMA. The warp
// waits for no other, and goes on while they leave.
template <int kCols>
class Outbox {
 public:
  static constexpr int kPanels = kCols / kPanelCols;

  // Every lane calls this, for each panel in order. `first` is the corner of panel 0.
  __device__ void send(const CUtensorMap& to, Corner first,
                       const unsigned (&squares)[kCols / 16][4], int panel) {
    const unsigned lane = threadIdx.x % kWarpSize;
    Panel<kWarpRows>& buffer = buffers_[panel % kBuffers];
    if (lane == 0) wait_for_stores<kBuffers - 1>();
    __syncwarp();  // TMA has read what the buffer held.
#pragma unroll
    for (int i = 0; i < kPanelCols / 16; ++i) {
      const unsigned(&square)[4] = squares[panel * kPanelCols / 16 + i];
      const __half* row = &buffer.at[buffer.index(lane % 16, lane / 16 * 8) ^ i * 16];
      asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(
                       shared_address(row)),
                   "r"(square[0]), "r"(square[1]), "r"(square[2]), "r"(square[3])
                   : "memory");
    }
    fence_async_proxy();
    __syncwarp();  // Every lane's part is there for TMA to read.
    first.col += panel * kPanelCols;
    if (lane == 0) store_panel(to, first, buffer);
  }

  __device__ void send_all(const CUtensorMap& to, Corner first,
                           const unsigned (&squares)[kCols / 16][4]) {
#pragma unroll
    for (int panel = 0; panel < kPanels; ++panel) send(to, first, squares, panel);
  }

  // The warp's last call: shared memory must outlast the stores that read it.
  __device__ void close() {
    if (threadIdx.x % kWarpSize == 0) wait_for_stores<0>();
  }

 private:
  static constexpr int kBuffers = kPanels == 1 ? 1 : 2;
  Panel<kWarpRows> buffers_[kBuffers];
};

}  // namespace hopper
