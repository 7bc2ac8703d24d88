// What the tuned kernels for Hopper share: a ring of stages, the sharing out of registers, and the
// way out for results. It needs sm_90a.
#pragma once

#include "hopper_wgmma.cuh"
#include "tuned.cuh"

namespace hopper {

using tuned::kWarpSize;

// Stages that one thread fills by TMA and whole warps read. Each side counts its turns from 0.
template <class Stage, int kStages>
class Ring {
 public:
  __device__ void init(int reading_warps) {
    for (Barrier& barrier : full_) barrier.init(1);
    for (Barrier& barrier : empty_) barrier.init(reading_warps);
  }

  // The producer waits for a free stage. copy(stage, barrier) must bring every byte of it.
  template <class Copy>
  __device__ void fill(unsigned turn, Copy copy) {
    empty_[turn % kStages].wait(turn / kStages - 1);
    full_[turn % kStages].arrive_and_expect(sizeof(Stage));
    copy(stages_[turn % kStages], full_[turn % kStages]);
  }

  __device__ const Stage& wait_until_full(unsigned turn) {
    full_[turn % kStages].wait(turn / kStages);
    return stages_[turn % kStages];
  }

  // Every lane of a reading warp calls this, when the warp's reads of the stage are complete.
  __device__ void release(unsigned turn) {
    __syncwarp();  // One lane speaks for all.
    if (threadIdx.x % kWarpSize == 0) empty_[turn % kStages].arrive();
  }

 private:
  Stage stages_[kStages];
  Barrier full_[kStages];
  Barrier empty_[kStages];
};

// Fetches a map ahead of the first copy that uses it.
__device__ inline void prefetch(const CUtensorMap& map) {
  asm volatile("prefetch.tensormap [%0];" ::"l"(&map) : "memory");
}

// A whole warpgroup lowers its registers a thread to kCount, or waits until it can raise them.
template <int kCount>
__device__ void give_registers() {
  asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(kCount));
}

template <int kCount>
__device__ void take_registers() {
  asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(kCount));
}

// One thread starts the copy, after every writer of the panel has called fence_async_proxy().
template <int kRows>
__device__ void store_panel(const CUtensorMap& to, Corner at, const Panel<kRows>& from) {
  asm volatile(
      "cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4];" ::"l"(&to),
      "r"(at.col), "r"(at.row), "r"(at.matrix), "r"(address_of(&from))
      : "memory");
  asm volatile("cp.async.bulk.commit_group;" ::: "memory");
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
      asm volatile(
          "stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(address_of(row)),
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
