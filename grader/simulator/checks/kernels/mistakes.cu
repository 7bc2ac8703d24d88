// One mistake a kernel. The marked lines must be reported, and nothing else.
#include "prelude.cuh"

// run 5 256
KERNEL(no_mask) {
  out[GID] = 1;  // error: out-of-bounds
}

// run 1 32
KERNEL(unsigned_index_below_zero) {
  __shared__ int tile[32];
  tile[TID] = in[threadIdx.x - 1];  // error: out-of-bounds
  __syncthreads();
  out[TID] = tile[threadIdx.x - 1];  // error: out-of-bounds
}

// run 1 64
KERNEL(into_the_next_shared_array) {
  __shared__ int first[32], second[64];
  second[TID] = 0;
  first[TID] = in[TID];  // error: out-of-bounds
  __syncthreads();
  out[TID] = first[TID % 32] + second[63 - TID];
}

// run 1 32
KERNEL(shared_index_as_large_as_a_neighbours_address) {
  __shared__ int tile[32];
  tile[TID] = TID;
  __syncthreads();
  out[TID] = tile[TID + ((zeros[0] + 1) << 25)];  // error: out-of-bounds
}

// run 1 64 shared=64
KERNEL(dynamic_shared_sized_in_elements) {
  extern __shared__ int dynamic[];
  dynamic[TID] = in[TID];  // error: out-of-bounds
}

__constant__ int taps[4];

// run 1 8
KERNEL(past_local_and_constant_arrays) {
  int kept[4] = {};
  kept[TID] = 1;  // error: out-of-bounds
  out[TID] = kept[in[TID] % 4];
  zeros[TID] = taps[TID];  // error: out-of-bounds
}

// run 1 32
KERNEL(vector_at_an_odd_index) {
  const int4 four = *reinterpret_cast<const int4*>(in + 4 * TID + 1);  // error: misaligned
  out[TID] = four.x + four.y + four.z + four.w;
}

// run 1 1
KERNEL(stray_pointers) {
  int* null = *reinterpret_cast<int**>(zeros);
  null[4] = 1;  // error: invalid-pointer
  int* freed = static_cast<int*>(malloc(16));
  *reinterpret_cast<int**>(out) = freed;
  free(freed);
  **reinterpret_cast<int* volatile*>(out) = 1;  // error: invalid-pointer
}

// run 2 32
KERNEL(undefined_value_through_shared_memory) {
  __shared__ int tile[32];
  tile[TID] = out[GID];  // error: uninitialized-read
  __syncthreads();
  zeros[GID] = tile[31 - TID];
}

// run 1 64
KERNEL(sum_of_a_partly_filled_tile) {
  __shared__ int tile[64];
  if (TID < 63) tile[TID] = in[TID];
  __syncthreads();
  int sum = 0;
  for (int i = TID; i < 64; i += 8) sum += tile[i];  // error: uninitialized-read
  out[TID] = sum;
}

// run 1 32
KERNEL(copy_of_one_element_too_many) {
  __shared__ int tile[64];
  if (TID < 31) tile[TID] = in[TID];
  __syncthreads();
  out[TID] = tile[TID];  // error: uninitialized-read
}

// run 1 32
KERNEL(bins_never_cleared) {
  __shared__ int bins[8];
  atomicAdd(&bins[in[TID] % 8], 1);  // error: uninitialized-read
  __syncthreads();
  zeros[TID] = bins[in[TID] % 8];
}

// run 1 32
KERNEL(undefined_index_and_condition) {
  zeros[TID] = in[out[TID]];                   // error: uninitialized-read
  if (out[TID + 32] > 0) zeros[TID + 32] = 1;  // error: uninitialized-read
}

// run 1 32
KERNEL(local_array_never_cleared) {
  int counts[8];
  for (int i = 0; i < in[1]; ++i) counts[in[i] % 8] += 1;  // error: uninitialized-read
  out[TID] = counts[in[0] % 8];
}

// run 1 64
KERNEL(no_barrier_after_the_fill) {
  __shared__ int tile[64];
  tile[TID] = in[TID];        // error: race
  out[TID] = tile[63 - TID];  // error: race
}

// run 1 64
KERNEL(no_barrier_before_a_refill_with_equal_values) {
  __shared__ int tile[64];
  int sum = 0;
  for (int round = 0; round < in[1]; ++round) {
    tile[TID] = zeros[round];  // error: race
    __syncthreads();
    sum += tile[63 - TID];  // error: race
  }
  out[TID] = sum;
}

// run 1 32
KERNEL(volatile_in_place_of_syncwarp) {
  __shared__ volatile int part[32];
  part[TID] = in[TID];
  __syncwarp();
  for (int step = 16; step > 0; step /= 2) {
    if (TID < step) part[TID] += part[TID + step];  // error: race
  }
}

// run 1 32
KERNEL(shuffle_in_place_of_syncwarp) {
  __shared__ int part[32];
  part[TID] = in[TID];  // error: race
  const int other = __shfl_xor_sync(kFull, TID, 1);
  out[TID] = part[other];  // error: race
}

// run 2 32
KERNEL(update_that_is_not_atomic) {
  zeros[in[GID] % 4] += 1;  // error: race
}

// run 3 32
KERNEL(update_between_two_fences) {
  volatile int* sum = zeros;
  if (TID != 0) return;
  __threadfence();
  *sum = *sum + in[GID + 1];  // error: race
  __threadfence();
}

// run 2 32
KERNEL(index_without_the_block) {
  out[TID] = GID;  // error: race
}

// run 2 32
KERNEL(barrier_for_the_whole_grid) {
  zeros[GID] = in[GID];  // error: race
  __syncthreads();
  out[GID] = zeros[63 - GID];  // error: race
}

// run 2 1
KERNEL(flag_without_a_fence) {
  if (blockIdx.x == 0) {
    out[0] = 7;  // error: race
    atomicExch(zeros, 1);
  } else {
    while (atomicAdd(zeros, 0) == 0) {
    }
    out[1] = out[0];  // error: race
  }
}

// run 2 1
KERNEL(fence_for_the_block_alone) {
  if (blockIdx.x == 0) out[0] = 7;  // error: race
  __threadfence_block();
  if (atomicAdd(zeros, 1) == 1) out[1] = out[0];  // error: race
}

// run 2 1
KERNEL(store_after_the_fence) {
  __threadfence();
  if (blockIdx.x == 0) out[0] = 7;                // error: race
  if (atomicAdd(zeros, 1) == 1) out[1] = out[0];  // error: race
}

// run 1 64
KERNEL(barrier_in_a_branch) {
  if (TID < 40) {
    out[TID] = 1;
    __syncthreads();  // error: barrier-divergence
  }
  zeros[TID] = 1;
  __syncthreads();  // error: barrier-divergence
  zeros[TID] += 1;
}

// run 1 32
KERNEL(full_mask_in_a_branch) {
  int mine = in[TID];
  if (TID < 20) mine += __shfl_down_sync(kFull, mine, 1);  // error: barrier-divergence
  __syncthreads();
  out[TID] = mine;
}

// run 1 32
KERNEL(lanes_outside_the_mask) {
  out[TID] = __ballot_sync(0xffff, in[TID] > 9);  // error: barrier-divergence
}

// run 1 32
KERNEL(shuffle_from_an_exited_lane) {
  if (TID >= 20) return;
  const int sum = in[TID] + __shfl_down_sync(kFull, in[TID], 16);  // error: barrier-divergence
  out[TID] = sum;
}

// run 1 32
KERNEL(copy_that_is_not_waited_for) {
  __shared__ int tile[64];
  for (int half = 0; half < 64; half += 32) {
    const auto to = static_cast<unsigned>(__cvta_generic_to_shared(&tile[half + TID]));
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(to), "l"(in + TID) : "memory");
    asm volatile("cp.async.commit_group;" ::: "memory");
  }
  asm volatile("cp.async.wait_group 1;" ::: "memory");
  assert(tile[TID] == value(TID));
  out[TID] = tile[32 + TID];  // error: uninitialized-read
}

// run 1 32
KERNEL(failed_assertion) {
  assert(in[TID] < 90);  // error: assert
}

// run 64 64
KERNEL(endless_loop_around_a_finite_one) {
  for (int i = TID; i < kSize; i += zeros[0]) {  // error: timeout
    int sum = 0;

    for (int j = 0; j < in[1]; ++j) sum += in[j];

    out[GID] = sum;
  }
}

// run 2 32
KERNEL(flag_that_nobody_raises) {
  for (int round = 0; round < in[1]; ++round) {
    out[GID] = round;

    while (atomicAdd(zeros, 0) == 0) continue;  // error: timeout
  }
}

// run 1 1
KERNEL(instruction_of_another_architecture) {
  if (zeros[0] != 0) asm volatile("tcgen05.fence::before_thread_sync;");
  asm volatile("tcgen05.fence::after_thread_sync;");  // error: unsupported
}

// run 2 64
KERNEL(look_at_another_address_than_the_maximum) {
  if (zeros[0] < 40) {  // error: race
    atomicMax(&zeros[1], GID);
    atomicAdd(&zeros[0], 1);  // error: race
  }
}

// run 2 64
KERNEL(look_that_decides_alone) {
  if (zeros[0] < 40) out[atomicAdd(&zeros[0], 1)] = GID;  // error: race
}

// run 1 32
KERNEL(clamped_load_whose_value_is_used) {
  const int next = zeros[min(TID + 31, 31)];  // error: race
  zeros[TID] = TID == 9 ? next + 1 : TID;     // error: race
}

// run 1 32
KERNEL(clamped_load_that_chooses_between_constants) {
  const int next = zeros[min(TID + 31, 31)];  // error: race
  out[TID] = next > 5 ? 7 : 8;
  zeros[TID] = TID;  // error: race
}

// run 1 32
KERNEL(load_that_is_chosen_by_data_which_the_launch_overwrites) {
  const int left = zeros[max(TID - 1, 0)];  // error: race
  const int own = zeros[TID];
  out[TID] = own == 0 ? left : own;
  zeros[TID] = 1;  // error: race
}

// run 1 32
KERNEL(word_with_a_byte_never_written) {
  auto* bytes = reinterpret_cast<volatile char*>(out + TID);
  for (int i = 0; i < (TID == 31 ? 3 : 4); ++i) bytes[i] = 0;
  __syncthreads();
  zeros[TID] = 2 * out[TID];  // error: uninitialized-read
}

// run 1 32
KERNEL(counter_of_which_one_byte_is_cleared) {
  if (TID == 0) *reinterpret_cast<char*>(out) = 0;
  __syncthreads();
  atomicAdd(out, 1);  // error: uninitialized-read
}

// run 1 64
KERNEL(barrier_skipped_in_the_last_round) {
  for (int i = TID; i < 128; i += 64) {
    if (i < 112 + zeros[0]) {
      out[i] = i;
      __syncthreads();  // warning: barrier-divergence
    }
  }
}

// run 1 64 shared=512
KERNEL(two_extern_arrays) {
  extern __shared__ int high[], low[];
  high[TID] = in[TID];  // warning: race
  low[TID] = TID;       // warning: race
  __syncthreads();
  out[TID] = high[63 - TID] - low[63 - TID];
}
