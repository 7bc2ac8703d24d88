// With linked_part.cu, a program that needs -rdc. Both files have things of the same names.
#include <cstdio>

extern __device__ int table[4];
__device__ int look_up(int index);
__global__ void other(int* out);

static __device__ int own = 100;
template <typename T>
__device__ __noinline__ T both(T x) {
  return x + 1000;
}
static __global__ void first(int* out, int index) {
  *out = look_up(index) + table[0] + both(own++);
  printf("first ");
}

int main(int argc, char**) {
  const int values[] = {1, 2, 3, 4};
  int* out;
  cudaMemcpyToSymbol(table, values, sizeof values);
  cudaMallocManaged(&out, 2 * sizeof(int));
  first<<<1, 1>>>(out, 2 + argc);
  other<<<1, 1>>>(out + 1);
  cudaDeviceSynchronize();
  std::printf("%d %d\n", out[0], out[1]);
}
