// Hopper's copy engine, the Tensor Memory Accelerator (TMA). It needs sm_90.
#pragma once

#include <cuda.h>

#include <cstdio>
#include <cstdlib>

#include "hopper_barrier.cuh"

namespace hopper {

// The driver makes tensor maps. Its function is found at run time, so nothing has to link to it.
inline auto find_map_encoder() {
  void* function = nullptr;
#if CUDART_VERSION >= 12050
  cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function, 12000, cudaEnableDefault);
#else
  cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", &function, cudaEnableDefault);
#endif
  return reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(function);
}

// Describes an array of kDims dimensions. Each list starts with the dimension whose elements are
// neighbours in memory. `sizes` and `box` count elements. `strides` counts bytes, and leaves out
// the first dimension. Ends the program if the driver refuses the description.
template <size_t kDims>
CUtensorMap encode_map(CUtensorMapDataType type, const void* data, const cuuint64_t (&sizes)[kDims],
                       const cuuint64_t* strides, const cuuint32_t (&box)[kDims],
                       CUtensorMapSwizzle swizzle) {
  static const auto encode = find_map_encoder();
  const cuuint32_t every_element[] = {1, 1, 1, 1, 1};
  CUtensorMap map;
  if (encode == nullptr ||
      encode(&map, type, kDims, const_cast<void*>(data), sizes, strides, box, every_element,
             CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle, CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
             CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) != CUDA_SUCCESS) {
    std::fprintf(stderr, "cuTensorMapEncodeTiled made no tensor map\n");
    std::abort();
  }
  return map;
}

// One thread starts to copy the box whose corner is (x, y), where x counts along a row. Elements
// outside the matrix become zeros. All the box's bytes count towards `barrier`, those zeros too.
__device__ inline void load_box(void* to, const CUtensorMap& from, int x, int y, Barrier& barrier) {
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
      " [%0], [%1, {%2, %3}], [%4];" ::"r"(address_of(to)),
      "l"(&from), "r"(x), "r"(y), "r"(barrier.address())
      : "memory");
}

// One thread starts the copy, as a group of its own. Elements outside the matrix are left out.
__device__ inline void store_box(const CUtensorMap& to, int x, int y, const void* from) {
  asm volatile(
      "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];" ::"l"(&to),
      "r"(x), "r"(y), "r"(address_of(from))
      : "memory");
  asm volatile("cp.async.bulk.commit_group;" ::: "memory");
}

// Waits until all but the newest kPending of this thread's stores have read their shared memory.
template <int kPending>
__device__ void wait_for_stores() {
  asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(kPending) : "memory");
}

}  // namespace hopper
