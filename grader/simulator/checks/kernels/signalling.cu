// Correct kernels that order their threads by more than __syncthreads(). None may be accused.
#include "prelude.cuh"

__device__ int block_sum(int mine) {
  __shared__ int part[64];
  part[TID] = mine;
  __syncthreads();
  if (TID < 32) {
    volatile int* lanes = part;
    for (int step = 32; step > 0; step /= 2) {
      const int other = lanes[TID + step];
      __syncwarp();
      lanes[TID] += other;
      __syncwarp();
    }
  }
  __syncthreads();
  return part[0];
}

// run 8 64
KERNEL(last_block_sums) {
  __shared__ bool last;
  const int sum = block_sum(in[GID]);
  if (TID == 0) {
    out[blockIdx.x] = sum;
    __threadfence();
    last = atomicInc(reinterpret_cast<unsigned*>(zeros), gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (!last) return;
  assert(block_sum(TID < gridDim.x ? out[TID] : 0) == total(512));
  if (TID == 0) zeros[0] = 0;
}

// run 8 64
KERNEL(every_thread_fences_and_one_signals) {
  __shared__ int ticket;
  out[GID] = in[GID];
  __threadfence();
  __syncthreads();
  if (TID == 0) ticket = atomicAdd(zeros, 1);
  __syncthreads();
  if (ticket == gridDim.x - 1) assert(out[TID * 8] == value(TID * 8));
}

// run 4 32
KERNEL(blocks_pass_a_turn_on_by_adding_to_it) {
  volatile int* turn = zeros;
  volatile int* sum = zeros + 1;
  if (TID != 0) return;
  while (*turn != blockIdx.x) {
  }
  *sum = *sum + 1;
  __threadfence();
  *turn = *turn + 1;
}

// run 8 64
KERNEL(scan_chained_against_the_order_of_blocks) {
  volatile int* flags = zeros;
  if (TID != 0) return;
  const int next = blockIdx.x + 1;
  while (next < gridDim.x && flags[next] == 0) {
  }
  out[blockIdx.x] = 1 + (next < gridDim.x ? out[next] : 0);
  __threadfence();
  flags[blockIdx.x] = 1;
  if (blockIdx.x == 0) assert(out[0] == 8 && out[7] == 1);
}

// run 6 64
KERNEL(barrier_across_the_grid) {
  for (int round = 1; round <= 3; ++round) {
    out[round % 2 * 512 + GID] = round;
    __syncthreads();
    if (TID == 0) {
      __threadfence();
      atomicAdd(zeros, 1);
      while (atomicAdd(zeros, 0) < round * gridDim.x) {
      }
    }
    __syncthreads();
    assert(out[round % 2 * 512 + (GID + 64) % 384] == round);
  }
}

// run 4 64
KERNEL(locks_taken_by_every_lane) {
  int* lock = zeros + 32 + in[GID] % 40;
  while (atomicCAS(lock, 0, 1) != 0) atomicAdd(zeros + 1, 1);
  __threadfence();
  lock[100] += 1;
  __threadfence();
  atomicExch(lock, 0);
  for (bool done = false; !done;) {
    if (atomicExch(zeros + 2, 1) == 0) {
      __threadfence();
      zeros[0] += in[GID];
      __threadfence();
      *static_cast<volatile int*>(zeros + 2) = 0;
      done = true;
    }
  }
}
// then 1 1
KERNEL(locks_lost_nothing) { assert(zeros[0] == total(256)); }

// run 1 64
KERNEL(flags_between_warps) {
  __shared__ volatile int ready[32];
  __shared__ int items[32];
  if (TID < 32) ready[TID] = 0;
  __syncthreads();
  if (TID >= 32) {
    items[TID - 32] = TID;
    __threadfence_block();
    ready[TID - 32] = 1;
  } else {
    while (ready[TID] == 0) {
    }
    assert(items[TID] == TID + 32);
  }
}

// run 1 64
KERNEL(named_barriers) {
  __shared__ int items[32];
  for (int round = 0; round < 3; ++round) {
    if (TID >= 32) {
      items[TID - 32] = round;
      asm volatile("bar.arrive 1, 64;" ::: "memory");
      asm volatile("bar.sync 2, 64;" ::: "memory");
    } else {
      asm volatile("bar.sync 1, 64;" ::: "memory");
      assert(items[31 - TID] == round);
      asm volatile("bar.arrive 2, 64;" ::: "memory");
    }
  }
}

// run 1 32
KERNEL(order_passes_through_a_third_lane) {
  __shared__ int item;
  if (TID == 0) item = 7;
  if (TID < 2) __syncwarp(0x3);
  if (TID == 1 || TID == 2) __syncwarp(0x6);
  if (TID == 2) assert(item == 7);
}

// run 4 64
KERNEL(compare_and_swap_loops) {
  auto* bits = reinterpret_cast<unsigned long long*>(zeros);
  unsigned long long old = *bits, assumed;
  do {
    assumed = old;
    old = atomicCAS(bits, assumed, __double_as_longlong(in[GID] + __longlong_as_double(assumed)));
  } while (assumed != old);
  if (in[GID] > zeros[2]) atomicMax(&zeros[2], in[GID]);
}
// then 1 1
KERNEL(loops_lost_nothing) {
  assert(*reinterpret_cast<double*>(zeros) == total(256) && zeros[2] == 100);
}

// run 4 64
KERNEL(private_histograms) {
  __shared__ int bins[16];
  if (TID < 16) bins[TID] = 0;
  __syncthreads();
  for (int i = GID; i < kSize; i += gridDim.x * blockDim.x) atomicAdd(&bins[in[i] % 16], in[i]);
  __syncthreads();
  if (TID < 16) atomicAdd(zeros, bins[TID]);
}
// then 1 1
KERNEL(histograms_lost_nothing) { assert(zeros[0] == total(kSize)); }

// run 2 64
KERNEL(one_atomic_for_each_warp) {
  if (in[GID] % 2 == 0) return;
  const unsigned active = __activemask(), lane = TID % 32, leader = __ffs(active) - 1;
  int first = 0;
  if (lane == leader) first = atomicAdd(zeros, __popc(active));
  out[__shfl_sync(active, first, leader) + __popc(active & ((1u << lane) - 1))] = GID;
}

// run 4 64
KERNEL(search_that_stops_early) {
  volatile int* found = zeros;
  for (int i = GID; i < kSize && !*found; i += 256) {
    if (i == 300) *found = 1;
  }
}

// run 4 64
KERNEL(flags_set_to_the_same_value) {
  __shared__ int first;
  if (in[GID] > 50) zeros[0] = 1;  // warning: race
  first = blockIdx.x * 64;         // warning: race
  __syncthreads();
  out[first + TID] = 1;
}

// run 2 1
KERNEL(flag_lowered_by_its_reader) {
  if (blockIdx.x == 0) {
    __threadfence();
    atomicExch(zeros, 1);
  } else {
    while (*static_cast<volatile int*>(zeros) == 0) continue;
    __threadfence();
    zeros[0] = 0;
  }
}

// run 2 64
KERNEL(looks_that_only_save_an_atomic) {
  if (zeros[1] < 40 && atomicAdd(&zeros[1], 1) < 40) atomicAdd(zeros, 1);
  if (zeros[2] > -40 && atomicSub(&zeros[2], 1) > -40) atomicAdd(zeros, 1);
  if (GID > zeros[8 + in[GID] % 4]) atomicMax(&zeros[8 + in[GID] % 4], GID);
}
// then 1 1
KERNEL(atomics_decided) { assert(zeros[0] == 80); }
