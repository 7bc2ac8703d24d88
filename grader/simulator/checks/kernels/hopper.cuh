// Hopper's instructions, one to a function, for the kernels in hopper.cu.
#pragma once

#include <cstdint>

#include "prelude.cuh"

#define INLINE __device__ __forceinline__
#define CLUSTER_KERNEL(name) KERNEL(__cluster_dims__(2) name)

INLINE uint32_t at(const void* shared) { return __cvta_generic_to_shared(shared); }
INLINE void proxy_fence() { asm volatile("fence.proxy.async;" ::: "memory"); }

INLINE int rank() { return __clusterRelativeBlockRank(); }
INLINE int* in_block(int* shared, int rank) {
  return static_cast<int*>(__cluster_map_shared_rank(shared, rank));
}
INLINE void cluster_sync() {
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}
INLINE void relaxed_cluster_sync() {
  asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::: "memory");
}

INLINE void init_alone(uint64_t& barrier, int arrivals) {
  asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(at(&barrier)), "r"(arrivals));
}
INLINE void init_fence() { asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory"); }
// Every thread of the block calls it.
INLINE void init(uint64_t& barrier, int arrivals) {
  if (TID == 0) init_alone(barrier, arrivals);
  proxy_fence();
  __syncthreads();
}
INLINE void arrive(uint64_t& barrier) {
  asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(at(&barrier)) : "memory");
}
INLINE void arrive_in_block(uint64_t& barrier, int rank) {
  asm volatile(
      "{ .reg .b32 far; mapa.shared::cluster.u32 far, %0, %1;"
      "mbarrier.arrive.release.cluster.shared::cluster.b64 _, [far]; }" ::"r"(at(&barrier)),
      "r"(rank)
      : "memory");
}
INLINE void expect(uint64_t& barrier, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(at(&barrier)), "r"(bytes)
               : "memory");
}
INLINE void wait(uint64_t& barrier, int phase) {
  asm volatile(
      "{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], %1; @!p bra again; }" ::
          "r"(at(&barrier)),
      "r"(phase & 1)
      : "memory");
}
INLINE void relaxed_wait(uint64_t& barrier) {
  asm volatile(
      "{ .reg .pred p; again: mbarrier.try_wait.parity.relaxed.cta.shared.b64 p, [%0], 0;"
      "@!p bra again; }" ::"r"(at(&barrier))
      : "memory");
}

INLINE void start_copy(void* to, const void* from) {
  asm volatile("cp.async.ca.shared.global [%0], [%1], 16;" ::"r"(at(to)), "l"(from) : "memory");
}
INLINE void wait_for_copies() { asm volatile("cp.async.wait_all;" ::: "memory"); }

INLINE void copy_in(void* to, const void* from, int bytes, uint64_t& barrier) {
  asm volatile(
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::
          "r"(at(to)),
      "l"(from), "r"(bytes), "r"(at(&barrier))
      : "memory");
}
INLINE void multicast(void* to, const void* from, int bytes, uint64_t& barrier, uint16_t mask) {
  asm volatile(
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster"
      " [%0], [%1], %2, [%3], %4;" ::"r"(at(to)),
      "l"(from), "r"(bytes), "r"(at(&barrier)), "h"(mask)
      : "memory");
}
// The destination and the barrier are in the blocks of these ranks.
INLINE void send(int& to, int rank, int value, uint64_t& barrier, int barrier_rank) {
  asm volatile(
      "{ .reg .b32 to, barrier; mapa.shared::cluster.u32 to, %0, %1;"
      "mapa.shared::cluster.u32 barrier, %3, %4;"
      "st.async.shared::cluster.mbarrier::complete_tx::bytes.b32 [to], %2, [barrier]; }" ::"r"(
          at(&to)),
      "r"(rank), "r"(value), "r"(at(&barrier)), "r"(barrier_rank)
      : "memory");
}
INLINE void tensor_in(void* to, const void* map, uint64_t& barrier) {
  asm volatile(
      "cp.async.bulk.tensor.1d.shared::cluster.global.mbarrier::complete_tx::bytes"
      " [%0], [%1, {0}], [%2];" ::"r"(at(to)),
      "l"(map), "r"(at(&barrier))
      : "memory");
}
INLINE void copy_out(void* to, const void* from, int bytes) {
  asm volatile(
      "cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2; cp.async.bulk.commit_group;" ::
          "l"(to),
      "r"(at(from)), "r"(bytes)
      : "memory");
}
INLINE void wait_until_read() { asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory"); }
INLINE void wait_until_written() { asm volatile("cp.async.bulk.wait_group 0;" ::: "memory"); }

// The 64 x 8 operand A of tf32, whose first rows are B too.
constexpr int kOperand = 512;
constexpr int kOne = 0x3f800000;

struct Sums {
  float a = 0, b = 0, c = 0, d = 0;
};

INLINE void multiply(Sums& sums, const int* operand, uint32_t address_bits = 0x3ffff) {
  const uint64_t descriptor = (at(operand) & address_bits) / 16 | 8ULL << 16 | 16ULL << 32;
  asm volatile(
      "wgmma.fence.sync.aligned;"
      "wgmma.mma_async.sync.aligned.m64n8k8.f32.tf32.tf32 {%0, %1, %2, %3}, %4, %4, 1, 1, 1;"
      "wgmma.commit_group.sync.aligned;"
      : "+f"(sums.a), "+f"(sums.b), "+f"(sums.c), "+f"(sums.d)
      : "l"(descriptor)
      : "memory");
}
template <int kPending>
INLINE void wait_for_products(Sums& sums) {
  asm volatile("wgmma.wait_group.sync.aligned %4;"
               : "+f"(sums.a), "+f"(sums.b), "+f"(sums.c), "+f"(sums.d)
               : "n"(kPending)
               : "memory");
}
INLINE void fill_with_ones(int* operand) {
  for (int i = TID; i < kOperand; i += blockDim.x) operand[i] = kOne;
}
