// The mbarrier, with which threads wait for copies and for each other. It needs sm_90.
#pragma once

#include <cstdint>

namespace hopper {

// Instructions name shared memory by a 32-bit address of its own.
__device__ inline unsigned address_of(const void* shared) {
  return static_cast<unsigned>(__cvta_generic_to_shared(shared));
}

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

  // Arrives, and announces that copies will bring this many bytes in the same phase.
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

  __device__ unsigned address() const { return address_of(&state_); }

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

}  // namespace hopper
