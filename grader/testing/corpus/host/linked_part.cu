// See linked_main.cu.
#include <cstdio>

__device__ int table[4];
static __device__ int own = 200;

template <typename T>
__device__ __noinline__ T both(T x) {
  return x + 1000;
}

__device__ int look_up(int index) {
  return table[index];  // <- here
}

__global__ void other(int* out) {
  *out = both(own++);
  printf("other ");
}
