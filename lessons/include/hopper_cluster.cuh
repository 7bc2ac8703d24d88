// A thread's view of its cluster, one instruction to a function. It needs sm_90.
//
// cooperative_groups::this_cluster() has the same four functions, but its header takes seconds to
// compile.
#pragma once

namespace hopper {

class Cluster {
 public:
  __device__ int num_blocks() const {
    int count;
    asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(count));
    return count;
  }

  // This block's number within the cluster, from 0.
  __device__ int block_rank() const {
    int rank;
    asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
    return rank;
  }

  // A barrier for every thread of every block in the cluster.
  __device__ void sync() const {
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
  }

  // Given an address in this block's shared memory, the same place in the block of that rank.
  template <class T>
  __device__ T* map_shared_rank(T* mine, int rank) const {
    T* theirs;
    asm("mapa.u64 %0, %1, %2;" : "=l"(theirs) : "l"(mine), "r"(rank));
    return theirs;
  }
};

}  // namespace hopper
