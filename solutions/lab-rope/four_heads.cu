// A thread loads its part of the tables once, and uses it for up to four heads.
#include <cuda_fp16.h>

constexpr int kHeads = 4;

template <class Bits>
__global__ void rope(Bits* x, const Bits* cosines, const Bits* sines, int tokens, int heads,
                     int length) {
  constexpr int kWidth = sizeof(Bits) / sizeof(__half);
  const int angle = blockIdx.x * blockDim.x + threadIdx.x;
  if (angle >= tokens * length) return;
  Bits cosine = cosines[angle], sine = sines[angle];
  const __half* c = reinterpret_cast<__half*>(&cosine);
  const __half* s = reinterpret_cast<__half*>(&sine);
  for (int head = blockIdx.y * kHeads; head < min((blockIdx.y + 1) * kHeads, heads); ++head) {
    Bits* first = x + (angle / length * heads + head) * 2 * length + angle % length;
    Bits us = first[0], vs = first[length];
    __half* u = reinterpret_cast<__half*>(&us);
    __half* v = reinterpret_cast<__half*>(&vs);
    for (int i = 0; i < kWidth; ++i) {
      const float old_u = u[i], old_v = v[i];
      u[i] = old_u * float(c[i]) - old_v * float(s[i]);
      v[i] = old_v * float(c[i]) + old_u * float(s[i]);
    }
    first[0] = us;
    first[length] = vs;
  }
}

template <class Bits>
void launch(void* x, const void* cosines, const void* sines, int tokens, int heads, int head_size) {
  const int length = head_size / sizeof(Bits);
  const dim3 grid(tokens * length / 128 + 1, heads / kHeads + 1);
  rope<<<grid, 128>>>((Bits*)x, (const Bits*)cosines, (const Bits*)sines, tokens, heads, length);
}

extern "C" void launch_rope(__half* x, const __half* cosines, const __half* sines, int tokens,
                            int heads, int head_size) {
  const bool is_wide = ((size_t)x | (size_t)cosines | (size_t)sines | head_size) % 16 == 0;
  (is_wide ? launch<float4> : launch<__half>)(x, cosines, sines, tokens, heads, head_size);
}
