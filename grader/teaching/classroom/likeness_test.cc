#include "teaching/classroom/likeness.h"

#include "support/text.h"
#include "testing/catch.h"

namespace warpschool::classroom {
namespace {

const std::string kOriginal = R"(#define TILE 16
__device__ int twice(int i) { return max(i, 0) * 2; }
__global__ void count(int* bins, int n) {
  int i = blockIdx.x * TILE + threadIdx.x;
  if (i < n) atomicAdd(&bins[twice(i)], 1);
})";

TEST_CASE("a kernel keeps its shape under other names, comments and layout") {
  CHECK(shape_of(kOriginal) == shape_of(R"(#define  WIDTH 16  // Mine.
__device__ int doubled(int v)
{
    return max(v,0)*2;
}
/* All my own. */
__global__ void histogram(int *h, int size) { int x = blockIdx.x*WIDTH+threadIdx.x;
  if (x<size) atomicAdd(&h[doubled(x)], 1); })"));
}

TEST_CASE("a kernel that does something else has another shape") {
  for (const auto& [from, to] : {std::pair{"16", "32"},
                                 {"max", "min"},
                                 {"atomicAdd", "atomicMax"},
                                 {"threadIdx.x", "threadIdx.y"},
                                 {"blockIdx", "gridDim"},
                                 {"i < n", "n < i"},
                                 {"int* bins", "float* bins"},
                                 {"if", "while"}}) {
    INFO(to);
    CHECK(shape_of(kOriginal) != shape_of(support::replace_all(kOriginal, from, to)));
  }
}

}  // namespace
}  // namespace warpschool::classroom
