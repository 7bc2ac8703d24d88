// Hopper's matrix instruction (wgmma) on halves with float sums. It needs sm_90a.
//
// A warpgroup, four warps in a row, multiplies 64 x 16 of A by 16 x N of B. Each warp gets 16 rows
// of the sums, N / 2 for each lane, laid out like those of N / 8 mma.sync side by side.
#pragma once

#include "hopper_panel.cuh"

namespace hopper {

constexpr int kGroupWarps = 4;
constexpr int kGroupThreads = kGroupWarps * 32;
constexpr int kGroupRows = 64;
constexpr int kWarpRows = 16;

// Through a shuffle, so that the compiler knows that the lanes agree. It then keeps what follows
// from the index in uniform registers, where wgmma wants its descriptors.
__device__ inline int warp_index() { return __shfl_sync(~0u, threadIdx.x / 32, 0); }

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

}  // namespace hopper
