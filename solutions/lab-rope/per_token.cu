// A block for each token. The wide path moves uint4 values, and computes on pairs of halves.
#include <cuda_fp16.h>

__global__ void rope(__half* x, const __half* cosines, const __half* sines, int heads, int pairs,
                     bool is_wide) {
  x += blockIdx.x * heads * 2 * pairs;
  cosines += blockIdx.x * pairs;
  sines += blockIdx.x * pairs;
  const int width = is_wide ? 8 : 1;
  for (int at = threadIdx.x * width; at < heads * pairs; at += blockDim.x * width) {
    const int i = at % pairs;
    __half* u = x + at / pairs * 2 * pairs + i;
    __half* v = u + pairs;
    if (!is_wide) {
      const __half old_u = *u, old_v = *v;
      *u = old_u * cosines[i] - old_v * sines[i];
      *v = old_v * cosines[i] + old_u * sines[i];
      continue;
    }
    uint4 loaded[4] = {*(uint4*)u, *(uint4*)v, *(uint4*)(cosines + i), *(uint4*)(sines + i)};
    __half2 values[4][4];
    memcpy(values, loaded, sizeof values);
    for (int j = 0; j < 4; ++j) {
      const __half2 old_u = values[0][j], old_v = values[1][j];
      values[0][j] = old_u * values[2][j] - old_v * values[3][j];
      values[1][j] = old_v * values[2][j] + old_u * values[3][j];
    }
    memcpy(loaded, values, sizeof values);
    *(uint4*)u = loaded[0];
    *(uint4*)v = loaded[1];
  }
}

extern "C" void launch_rope(__half* x, const __half* cosines, const __half* sines, int tokens,
                            int heads, int head_size) {
  const bool is_wide = ((size_t)x | (size_t)cosines | (size_t)sines | head_size) % 16 == 0;
  const int threads = heads * head_size > 512 ? 64 : 32;
  if (tokens > 0) rope<<<tokens, threads>>>(x, cosines, sines, heads, head_size / 2, is_wide);
}
