// Correct pipelines and clusters for sm_90a, and then one mistake in each kernel.
#include "hopper.cuh"

// run 2 160
KERNEL(ring_with_one_product_in_flight) {
  __shared__ alignas(128) int stages[3][kOperand];
  __shared__ uint64_t full[3], empty[3];
  for (int s = 0; s < 3; ++s) init(full[s], 1), init(empty[s], 4);
  Sums sums;
  for (int turn = 0; turn < 8; ++turn) {
    const int s = turn % 3;
    if (TID == 128) {
      wait(empty[s], turn / 3 - 1);
      expect(full[s], sizeof stages[s]);
      copy_in(stages[s], zeros, sizeof stages[s], full[s]);
    } else if (TID < 128) {
      wait(full[s], turn / 3);
      multiply(sums, stages[s]);
      wait_for_products<1>(sums);
      if (turn > 0 && TID % 32 == 0) arrive(empty[(turn - 1) % 3]);
    }
  }
  if (TID >= 128) return;
  wait_for_products<0>(sums);
  assert(sums.a == 0);
}

// run 4 32
CLUSTER_KERNEL(each_block_brings_half_of_a_stage) {
  __shared__ alignas(16) int stage[32];
  __shared__ uint64_t full, empty;
  init(full, 1), init(empty, 2);
  cluster_sync();
  for (int turn = 0; turn < 4; ++turn) {
    if (TID == 0) {
      wait(empty, turn - 1);
      expect(full, sizeof stage);
      multicast(stage + rank() * 16, in + turn * 32 + rank() * 16, 64, full, 3);
    }
    wait(full, turn);
    assert(stage[TID] == value(turn * 32 + TID));
    __syncwarp();
    if (TID < 2) arrive_in_block(empty, TID);
  }
  cluster_sync();
}

// run 4 64
CLUSTER_KERNEL(blocks_exchange_tiles) {
  __shared__ int tile[64];
  tile[TID] = in[GID];
  cluster_sync();
  assert(in_block(tile, 1 - rank())[TID] == value(GID ^ 64));
  cluster_sync();
}

// run 1 64
KERNEL(tile_is_stored_twice_and_read_back) {
  __shared__ alignas(16) int tile[64];
  for (int turn = 0; turn < 2; ++turn) {
    tile[TID] = in[turn * 64 + TID];
    proxy_fence();
    __syncthreads();
    if (TID == 0) copy_out(out + turn * 64, tile, sizeof tile), wait_until_read();
    __syncthreads();
  }
  if (TID == 0) wait_until_written();
  __syncthreads();
  assert(out[TID + 32] == value(TID + 32));
}

// run 1 128
KERNEL(product_of_what_threads_stored) {
  __shared__ alignas(128) int operand[kOperand];
  fill_with_ones(operand);
  proxy_fence();
  __syncthreads();
  Sums sums;
  multiply(sums, operand);
  multiply(sums, operand);
  wait_for_products<0>(sums);
  assert(sums.d == 16);
}

// run 1 128
KERNEL(descriptors_of_addresses_with_any_mask) {
  __shared__ alignas(128) int operand[kOperand];
  fill_with_ones(operand);
  proxy_fence();
  asm volatile("fence.proxy.alias;");
  __syncthreads();
  Sums sums;
  multiply(sums, operand, 0xffffffff);
  multiply(sums, operand, 0xfffff);
  wait_for_products<0>(sums);
  assert(sums.d == 16);
}

// A block's next value tells its neighbour that it has read the one before.
// run 2 32
CLUSTER_KERNEL(remote_stores_into_two_buffers) {
  __shared__ int inbox[2][32];
  __shared__ uint64_t full[2];
  init(full[0], 1), init(full[1], 1);
  cluster_sync();
  for (int turn = 0; turn < 5; ++turn) {
    if (TID == 0) expect(full[turn % 2], sizeof inbox[0]);
    send(inbox[turn % 2][TID], 1 - rank(), turn + TID, full[turn % 2], 1 - rank());
    wait(full[turn % 2], turn / 2);
    assert(inbox[turn % 2][31 - TID] == turn + 31 - TID);
    __syncwarp();
  }
}

// run 2 64
CLUSTER_KERNEL(init_fence_before_a_relaxed_barrier) {
  __shared__ alignas(16) int tile[32];
  __shared__ uint64_t full, ready;
  if (TID == 0) init_alone(full, 1), init_alone(ready, 1), expect(full, sizeof tile);
  init_fence();
  relaxed_cluster_sync();
  if (TID == 32) arrive_in_block(ready, 1 - rank());
  if (TID == 33 && rank() == 0) multicast(tile, in, sizeof tile, full, 3);
  wait(ready, 0), wait(full, 0);
  cluster_sync();
}

// run 1 64
KERNEL(relaxed_wait_before_a_fence_or_an_overwrite) {
  __shared__ int written[32], read[32];
  __shared__ uint64_t done;
  if (TID < 32) read[TID] = in[TID];
  init(done, 32);
  if (TID >= 32) return written[TID - 32] = read[TID - 32], arrive(done);
  relaxed_wait(done);
  read[TID] = 0;
  __threadfence_block();
  out[TID] = written[TID];
}

// run 2 32
CLUSTER_KERNEL(init_fence_releases_no_other_store) {
  __shared__ int tile[32];
  tile[TID] = in[GID];  // error: race
  init_fence();
  relaxed_cluster_sync();
  out[GID] = in_block(tile, 1 - rank())[TID];  // error: race
  cluster_sync();
}

// run 2 32
CLUSTER_KERNEL(init_without_its_fence) {
  __shared__ uint64_t ready;
  if (TID == 0) init_alone(ready, 1);  // error: race
  relaxed_cluster_sync();
  if (TID == 0) arrive_in_block(ready, 1 - rank());  // error: race
  cluster_sync();
}

// run 1 64
KERNEL(relaxed_wait_acquires_nothing) {
  __shared__ int tile[32];
  __shared__ uint64_t done;
  init(done, 32);
  if (TID >= 32) return tile[TID - 32] = in[TID], arrive(done);  // error: race
  relaxed_wait(done);
  out[TID] = tile[TID];  // error: race
}

// run 1 32
KERNEL(tile_read_before_its_wait) {
  __shared__ alignas(16) int tile[32];
  __shared__ uint64_t full;
  init(full, 1);
  if (TID == 0) expect(full, 128), copy_in(tile, in, 128, full);  // error: race
  __syncthreads();
  out[TID] = tile[TID];  // error: race
  wait(full, 0);
}

// run 1 32
KERNEL(second_wait_names_the_first_phase) {
  __shared__ alignas(16) int tile[32];
  __shared__ uint64_t full;
  init(full, 1);
  for (int turn = 0; turn < 2; ++turn) {
    if (TID == 0) expect(full, 128), copy_in(tile, in + turn * 32, 128, full);  // error: race
    __syncthreads();
    wait(full, 0);
    out[turn * 32 + TID] = tile[TID];  // error: race
    __syncthreads();
  }
  wait(full, 1);
}

// run 1 64
KERNEL(tile_refilled_while_it_is_read) {
  __shared__ alignas(16) int tile[64];
  __shared__ uint64_t full[2];
  init(full[0], 1), init(full[1], 1);
  if (TID == 0) expect(full[0], 256), copy_in(tile, in, 256, full[0]);
  wait(full[0], 0);
  out[TID] = tile[TID];                                                    // error: race
  if (TID == 0) expect(full[1], 256), copy_in(tile, zeros, 256, full[1]);  // error: race
  wait(full[1], 0);
}

// run 1 128
KERNEL(stage_released_before_its_product) {
  __shared__ alignas(128) int stage[kOperand];
  __shared__ uint64_t full;
  init(full, 1);
  Sums sums;
  for (int turn = 0; turn < 2; ++turn) {
    if (TID == 0) expect(full, sizeof stage);
    if (TID == 0) copy_in(stage, in + turn * kOperand, sizeof stage, full);  // error: race
    wait(full, turn);
    multiply(sums, stage);  // error: race
    wait_for_products<1>(sums);
    __syncthreads();
  }
  wait_for_products<0>(sums);
}

// run 1 128
KERNEL(operand_without_a_proxy_fence) {
  __shared__ alignas(128) int operand[kOperand];
  fill_with_ones(operand);  // error: race
  __syncthreads();
  Sums sums;
  multiply(sums, operand);  // error: race
  wait_for_products<0>(sums);
}

// run 1 64
KERNEL(store_without_a_proxy_fence) {
  __shared__ alignas(16) int tile[64];
  tile[TID] = in[TID];  // error: race
  __syncthreads();
  if (TID == 0) copy_out(out, tile, sizeof tile), wait_until_read();  // error: race
}

// run 1 32
KERNEL(tile_overwritten_while_it_is_stored) {
  __shared__ alignas(16) int tile[32];
  tile[TID] = in[TID];
  proxy_fence();
  __syncthreads();
  if (TID == 0) copy_out(out, tile, sizeof tile);  // error: race
  __syncthreads();
  tile[TID] = -1;  // error: race
  if (TID == 0) wait_until_read();
  __syncthreads();
  zeros[TID] = tile[31 - TID];
}

// run 1 128
KERNEL(accumulator_read_in_flight) {
  __shared__ alignas(128) int operand[kOperand];
  fill_with_ones(operand);
  proxy_fence();
  __syncthreads();
  Sums sums;
  multiply(sums, operand);  // error: race
  out[TID] = sums.a;        // error: race
  wait_for_products<0>(sums);
}

// run 2 32
CLUSTER_KERNEL(neighbour_has_left) {
  __shared__ int tile[32];
  tile[TID] = in[GID];
  cluster_sync();
  out[GID] = in_block(tile, 1 - rank())[TID];  // error: invalid-pointer
}

// run 2 32
CLUSTER_KERNEL(block_barrier_across_a_cluster) {
  __shared__ int tile[32];
  cluster_sync();
  tile[TID] = 0;
  cluster_sync();
  tile[TID] = in[GID];  // error: race
  __syncthreads();
  out[GID] = in_block(tile, 1 - rank())[TID];  // error: race
  cluster_sync();
}

// run 2 32
CLUSTER_KERNEL(relaxed_barrier_releases_nothing) {
  __shared__ int tile[32];
  tile[TID] = in[GID];  // error: race
  relaxed_cluster_sync();
  out[GID] = in_block(tile, 1 - rank())[TID];  // error: race
  cluster_sync();
}

// run 2 32
CLUSTER_KERNEL(rank_beyond_the_cluster) {
  __shared__ int tile[32];
  cluster_sync();
  in_block(tile, rank() + 1)[TID] = 1;  // error: out-of-bounds
  cluster_sync();
}

// run 1 32
KERNEL(more_bytes_expected_than_copied) {
  __shared__ alignas(16) int tile[32];
  __shared__ uint64_t full;
  init(full, 1);
  if (TID == 0) expect(full, 128), copy_in(tile, in, 96, full);  // error: timeout
  wait(full, 0);                                                 // error: timeout
}

// run 1 32
KERNEL(fewer_arrivals_than_expected) {
  __shared__ uint64_t full;
  init(full, 32);
  if (TID == 0) arrive(full);
  wait(full, 0);  // error: timeout
}

// run 1 64
KERNEL(arrival_behind_an_endless_loop) {
  __shared__ uint64_t done;
  init(done, 32);
  if (TID < 32) return wait(done, 0);
  for (int i = 1; i != 0; i += zeros[TID]) out[TID] = i;  // error: timeout
  arrive(done);
}

// run 1 1
KERNEL(copy_past_the_end) {
  __shared__ alignas(16) int tile[32];
  __shared__ uint64_t full;
  init(full, 1);
  expect(full, 128), copy_in(tile, in + kSize - 16, 128, full);  // error: out-of-bounds
  wait(full, 0);
}

// run 1 1
KERNEL(copy_from_an_odd_address) {
  __shared__ alignas(16) int tile[32];
  __shared__ uint64_t full;
  init(full, 1);
  expect(full, 128), copy_in(tile, in + 1, 128, full);  // error: misaligned
  wait(full, 0);
}

// run 1 1
KERNEL(copy_of_an_odd_size) {
  __shared__ alignas(16) int tile[32];
  __shared__ uint64_t full;
  init(full, 1);
  copy_in(tile, in, zeros[0] + 20, full);  // error: misaligned
}

// run 1 1
KERNEL(array_given_as_a_tensor_map) {
  __shared__ alignas(128) int tile[32];
  __shared__ uint64_t full;
  init(full, 1);
  tensor_in(tile, in, full);  // error: invalid-pointer
}

// run 1 64
KERNEL(half_a_warpgroup) {
  __shared__ alignas(128) int operand[kOperand];
  fill_with_ones(operand);
  proxy_fence();
  __syncthreads();
  Sums sums;
  multiply(sums, operand);
  wait_for_products<0>(sums);  // error: barrier-divergence
}

// run 2 32
CLUSTER_KERNEL(remote_stores_into_one_buffer) {
  __shared__ int inbox[32];
  __shared__ uint64_t full[2];
  init(full[0], 1), init(full[1], 1);
  cluster_sync();
  for (int turn = 0; turn < 2; ++turn) {
    if (TID == 0) expect(full[turn], sizeof inbox);
    send(inbox[TID], 1 - rank(), turn, full[turn], 1 - rank());  // error: race
    wait(full[turn], 0);
    out[GID] = inbox[TID];  // error: race
  }
}

// run 2 1
CLUSTER_KERNEL(destination_and_barrier_in_different_blocks) {
  __shared__ int inbox;
  __shared__ uint64_t full;
  init(full, 1);
  cluster_sync();
  if (rank() == 0) send(inbox, 1, 7, full, 0);  // warning: invalid-pointer
  if (rank() == 1) expect(full, sizeof inbox), wait(full, 0), assert(inbox == 7);
  cluster_sync();
}

// run 2 1
CLUSTER_KERNEL(wait_for_a_neighbours_barrier) {
  __shared__ uint64_t full;
  init(full, 1);
  cluster_sync();
  wait(*static_cast<uint64_t*>(__cluster_map_shared_rank(&full, 1)), 1);  // error: invalid-pointer
  cluster_sync();
}

// run 1 128
KERNEL(product_of_own_copies_without_a_barrier) {
  __shared__ alignas(128) int operand[kOperand];
  zeros[4 * TID] = zeros[4 * TID + 1] = zeros[4 * TID + 2] = zeros[4 * TID + 3] = kOne;
  start_copy(operand + 4 * TID, zeros + 4 * TID);  // warning: race
  wait_for_copies();
  Sums sums;
  multiply(sums, operand);  // warning: race
  wait_for_products<0>(sums);
  assert(sums.d == 8);
}

// run 1 256
KERNEL(product_of_another_warpgroups_copies_without_a_barrier) {
  __shared__ alignas(128) int operand[kOperand];
  if (TID < 128) start_copy(operand + 4 * TID, zeros + 4 * TID);  // error: race
  wait_for_copies();
  if (TID < 128) return;
  Sums sums;
  multiply(sums, operand);  // error: race
  wait_for_products<0>(sums);
}

// run 1 128
KERNEL(product_of_a_copy_that_is_under_way) {
  __shared__ alignas(128) int operand[kOperand];
  if (TID != 100) start_copy(operand + 4 * TID, zeros + 4 * TID);
  wait_for_copies();
  if (TID == 100) start_copy(operand + 4 * TID, zeros + 4 * TID);
  __syncthreads();
  Sums sums;
  multiply(sums, operand);  // error: uninitialized-read
  wait_for_products<0>(sums);
  wait_for_copies();
}
