// One thread for each pair: one pass, with accesses of 2 bytes.
#include <cuda_fp16.h>

__global__ void rope(__half* x, const __half* cosines, const __half* sines, int heads, int pairs,
                     int count) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  const int vector = index / pairs, i = index % pairs;
  const int angle = vector / heads * pairs + i;
  __half* pair = x + vector * 2 * pairs + i;
  const float u = pair[0], v = pair[pairs], cosine = cosines[angle], sine = sines[angle];
  pair[0] = u * cosine - v * sine;
  pair[pairs] = v * cosine + u * sine;
}

extern "C" void launch_rope(__half* x, const __half* cosines, const __half* sines, int tokens,
                            int heads, int head_size) {
  const int count = tokens * heads * (head_size / 2);
  rope<<<count / 256 + 1, 256>>>(x, cosines, sines, heads, head_size / 2, count);
}
