#pragma once

#include "simulator/machine/decoder.h"

// The decoders of each family of instructions, by the file that holds them.
namespace warpschool::machine {

// arithmetic.cc: all that isa/ knows.
Decoded decode_arithmetic(Decoder& decoder);

// addresses.cc
Decoded decode_address_conversion(Decoder& decoder);
Decoded decode_space_test(Decoder& decoder);

// load_store.cc
Decoded decode_load(Decoder& decoder);
Decoded decode_store(Decoder& decoder);
Decoded decode_cache_policy(Decoder& decoder);
Decoded decode_hint(Decoder& decoder);

// atomics.cc
Decoded decode_atomic(Decoder& decoder);
Decoded decode_fence(Decoder& decoder);

// async_copy.cc
Decoded decode_async_copy(Decoder& decoder);

// bulk_copy.cc
Decoded decode_bulk_copy(Decoder& decoder);
Decoded decode_remote_store(Decoder& decoder);

// tensor_map_update.cc
Decoded decode_tensor_map_update(Decoder& decoder);

// clusters.cc
Decoded decode_cluster_barrier(Decoder& decoder);
Decoded decode_address_in_block(Decoder& decoder);
Decoded decode_rank_of_address(Decoder& decoder);

// wgmma.cc
Decoded decode_wgmma(Decoder& decoder);
Decoded decode_register_limit(Decoder& decoder);

// matrix_memory.cc
Decoded decode_matrix_store(Decoder& decoder);
Decoded decode_matrix_load(Decoder& decoder);
Decoded decode_wmma(Decoder& decoder);

// control.cc
Decoded decode_branch(Decoder& decoder);
Decoded decode_indexed_branch(Decoder& decoder);
Decoded decode_exit(Decoder& decoder);
Decoded decode_trap(Decoder& decoder);
Decoded decode_sleep(Decoder& decoder);
Decoded decode_launch_dependency(Decoder& decoder);

// calls.cc
Decoded decode_call(Decoder& decoder);
Decoded decode_return(Decoder& decoder);
Decoded decode_stack_operation(Decoder& decoder);

// barriers.cc
Decoded decode_barrier(Decoder& decoder);

// memory_barrier.cc
Decoded decode_memory_barrier(Decoder& decoder);

// warp_exchange.cc
Decoded decode_active_mask(Decoder& decoder);
Decoded decode_warp_barrier(Decoder& decoder);
Decoded decode_election(Decoder& decoder);
Decoded decode_shuffle(Decoder& decoder);
Decoded decode_vote(Decoder& decoder);
Decoded decode_match(Decoder& decoder);
Decoded decode_reduction(Decoder& decoder);

}  // namespace warpschool::machine
