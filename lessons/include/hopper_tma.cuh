// Hopper's copy engine (TMA) for matrices of halves, and the barriers that it works with. It needs
// sm_90.
#pragma once

#include <cuda.h>
#include <cuda_fp16.h>

#include "tuned.cuh"

namespace hopper {

using tuned::kWarpSize;
using tuned::shared_address;

// A barrier in shared memory. A phase ends when all its arrivals, and all the bytes that they
// announced, have come. Then the next phase begins.
class Barrier {
 public:
  // One thread calls this, and then all call publish_barriers().
  __device__ void init(unsigned arrivals) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(address()), "r"(arrivals)
                 : "memory");
  }

  __device__ void arrive() {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(address()) : "memory");
  }

  __device__ void arrive_and_expect(unsigned bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(address()),
                 "r"(bytes)
                 : "memory");
  }

  // Waits for the end of that phase, counted from 0. Only its parity is compared, so it must be the
  // current phase or the one before. Phase -1 has ended from the start.
  __device__ void wait(unsigned phase) {
    unsigned ended;
    do {
      asm volatile(
          "{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2;"
          " selp.u32 %0, 1, 0, p; }"
          : "=r"(ended)
          : "r"(address()), "r"(phase % 2)
          : "memory");
    } while (!ended);
  }

  __device__ unsigned address() const { return shared_address(&state_); }

 private:
  uint64_t state_;
};

// Orders this thread's ordinary accesses to shared memory before later ones by TMA or wgmma.
__device__ inline void fence_async_proxy() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

// Every thread of the block calls this. After it, threads and TMA may use new barriers.
__device__ inline void publish_barriers() {
  fence_async_proxy();
  __syncthreads();
}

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

// A panel is what one copy moves: rows of 128 bytes. TMA permutes the eight 16-byte chunks of each
// row by an exclusive or with row % 8 (the "128-byte swizzle"), and wgmma reads them in that order.
constexpr int kPanelCols = 64;

template <int kRows>
struct alignas(1024) Panel {
  __half at[kRows * kPanelCols];

  __device__ static unsigned index(unsigned row, unsigned col) {
    return row * kPanelCols + (col ^ row % 8 * 8);
  }
};

// Describes `count` row-major matrices that follow each other, for copies of panels of
// `panel_rows`. `data` and `pitch`, the bytes from one row to the next, must be multiples of 16.
inline CUtensorMap tensor_map(const __half* data, size_t count, size_t rows, size_t cols,
                              size_t pitch, unsigned panel_rows) {
  static const auto encode = [] {  // Found at run time, so that nothing links to the driver.
    void* function = nullptr;
    cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function, 12000, cudaEnableDefault);
    tuned::require(function != nullptr, "the CUDA driver has no cuTensorMapEncodeTiled");
    return reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(function);
  }();
  const cuuint64_t sizes[] = {cols, rows, count};
  const cuuint64_t strides[] = {pitch, rows * pitch};
  const cuuint32_t box[] = {kPanelCols, panel_rows, 1};
  const cuuint32_t steps[] = {1, 1, 1};
  CUtensorMap map;
  const CUresult status =
      encode(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 3, const_cast<__half*>(data), sizes, strides,
             box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
             CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  tuned::require(status == CUDA_SUCCESS, "cuTensorMapEncodeTiled refused a matrix");
  return map;
}

// Where a panel starts. It may hang over the edges: a load fills in zeros, and a store is cut off.
struct Corner {
  int matrix, row, col;
};

// One thread starts the copy. All the panel's bytes count towards `barrier`, zeros included.
template <int kRows>
__device__ void load_panel(Panel<kRows>& to, const CUtensorMap& from, Corner at, Barrier& barrier) {
  asm volatile(
      "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
      " [%0], [%1, {%2, %3, %4}], [%5];" ::"r"(shared_address(&to)),
      "l"(&from), "r"(at.col), "r"(at.row), "r"(at.matrix), "r"(barrier.address())
      : "memory");
}

// One thread starts the copy, after every writer of the panel has called fence_async_proxy().
template <int kRows>
__device__ void store_panel(const CUtensorMap& to, Corner at, const Panel<kRows>& from) {
  asm volatile(
      "cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4];" ::"l"(&to),
      "r"(at.col), "r"(at.row), "r"(at.matrix), "r"(shared_address(&from))
      : "memory");
  asm volatile("cp.async.bulk.commit_group;" ::: "memory");
}

// Waits until all but the newest kPending of this thread's stores have read their panels.
template <int kPending>
__device__ void wait_for_stores() {
  asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(kPending) : "memory");
}

// Fetches a map ahead of the first copy that uses it.
__device__ inline void prefetch(const CUtensorMap& map) {
  asm volatile("prefetch.tensormap [%0];" ::"l"(&map) : "memory");
}

}  // namespace hopper
