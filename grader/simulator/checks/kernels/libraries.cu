// Correct kernels that use the toolkit's libraries. None may be accused.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <mma.h>

#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>

#include "prelude.cuh"

#pragma nv_diag_suppress static_var_with_dynamic_init

namespace cg = cooperative_groups;

// run 1 96
KERNEL(cub_reduce_and_scan) {
  using Reduce = cub::BlockReduce<int, 96>;
  using Raking = cub::BlockReduce<int, 96, cub::BLOCK_REDUCE_RAKING>;
  using Scan = cub::BlockScan<int, 96>;
  __shared__ union {
    Reduce::TempStorage reduce;
    Raking::TempStorage raking;
    Scan::TempStorage scan;
  } storage;
  int mine;
  if (TID < 70) mine = in[TID];
  const int sum = Reduce(storage.reduce).Sum(mine, 70);
  __syncthreads();
  const int raked = Raking(storage.raking).Sum(mine, 70);
  assert(TID != 0 || (sum == total(70) && raked == sum));
  __syncthreads();
  int before;
  Scan(storage.scan).ExclusiveSum(in[TID], before);
  assert(before == total(TID));
}

// run 1 64
KERNEL(cub_load_and_sort) {
  using Load = cub::BlockLoad<int, 64, 2, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Sort = cub::BlockRadixSort<int, 64, 2>;
  __shared__ Load::TempStorage loading;
  __shared__ Sort::TempStorage sorting;
  int keys[2];
  Load(loading).Load(in, keys, 101, 1000);
  Sort(sorting).Sort(keys);
  assert(keys[0] == (TID <= 50 ? 2 * TID : 1000));
}

// run 4 64 cooperative
KERNEL(grid_sync) {
  const cg::grid_group grid = cg::this_grid();
  for (int round = 0; round < 3; ++round) {
    out[GID] = GID + round;
    grid.sync();
    assert(out[255 - GID] == 255 - GID + round);
    grid.sync();
  }
}

// run 1 128
KERNEL(tiles_and_coalesced_groups) {
  const auto wide = cg::tiled_partition<64>(cg::this_thread_block());
  assert(cg::reduce(wide, 1, cg::plus<int>()) == 64);
  const auto quad = cg::tiled_partition<4>(wide);
  out[TID] = TID;
  quad.sync();
  assert(out[TID ^ 3] == quad.shfl_xor(TID, 3));
  if (in[TID] % 3 == 0) {
    const auto group = cg::coalesced_threads();
    assert(cg::reduce(group, 1.0f, cg::plus<float>()) == group.size());
  }
}

// run 2 64
KERNEL(copy_behind_a_barrier) {
  __shared__ alignas(16) int tile[64];
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  const auto block = cg::this_thread_block();
  if (TID == 0) init(&barrier, block.size());
  block.sync();
  for (int round = 0; round < 3; ++round) {
    cuda::memcpy_async(block, tile, in + 64 * round, sizeof tile, barrier);
    barrier.arrive_and_wait();
    assert(tile[63 - TID] == value(64 * round + 63 - TID));
    barrier.arrive_and_wait();
  }
  cg::memcpy_async(block, tile, in, sizeof tile);
  cg::wait(block);
  assert(tile[63 - TID] == value(63 - TID));
}

// run 1 64
KERNEL(pipeline_of_two_stages) {
  __shared__ alignas(16) int tiles[2][64];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const auto block = cg::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
  for (int used = 0, fetched = 0; used < 5; ++used) {
    for (; fetched < 5 && fetched < used + 2; ++fetched) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, tiles[fetched % 2], in + 64 * fetched, sizeof tiles[0], pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    assert(tiles[used % 2][63 - TID] == value(64 * used + 63 - TID));
    pipeline.consumer_release();
  }
}

// run 2 32
KERNEL(release_and_acquire) {
  cuda::atomic_ref<int, cuda::thread_scope_device> flag(zeros[TID]);
  if (blockIdx.x == 1) {
    out[TID] = TID;
    flag.store(1, cuda::memory_order_release);
  } else {
    flag.wait(0, cuda::memory_order_acquire);
    assert(out[TID] == TID);
  }
}

// run 1 32
KERNEL(wmma_with_spare_rows) {
  using namespace nvcuda::wmma;
  __shared__ alignas(32) half a[16][16], b[16][24];
  __shared__ alignas(32) float c[16][16];
  for (int i = TID; i < 256; i += 32) {
    if (i < 10 * 16) a[i / 16][i % 16] = in[i] % 8;
    b[i / 16][i % 16] = i / 16 == (i + 1) % 16;
  }
  __syncwarp();
  fragment<matrix_a, 16, 16, 16, half, row_major> left;
  fragment<matrix_b, 16, 16, 16, half, row_major> right;
  fragment<accumulator, 16, 16, 16, float> product;
  fill_fragment(product, 1.0f);
  load_matrix_sync(left, a[0], 16);
  load_matrix_sync(right, b[0], 24);
  mma_sync(product, left, right, product);
  store_matrix_sync(c[0], product, 16, mem_row_major);
  for (int i = TID; i < 10 * 16; i += 32) {
    assert(c[i / 16][i % 16] == 1 + value(i / 16 * 16 + (i + 1) % 16) % 8);
  }
}
