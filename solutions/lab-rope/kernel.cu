// Lab: rotary position embedding, in place. A thread owns both elements of each of its pairs, so it
// never reads an element that another thread writes.
#include <cuda_fp16.h>

#include <cstdint>

constexpr int kThreads = 256;
constexpr int kWidest = 8;  // 16 bytes.

// Neighbouring elements that one instruction loads or stores.
template <int kWidth>
struct alignas(kWidth * sizeof(__half)) Pack {
  __half elements[kWidth];
};

// Every index counts packs. A vector is `packs` of u, and then as many of v.
template <int kWidth>
__global__ void rope(Pack<kWidth>* x, const Pack<kWidth>* cosines, const Pack<kWidth>* sines,
                     int heads, int packs, int count) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  const int vector = index / packs;
  const int pack = index % packs;
  const int token = vector / heads;
  const int u_offset = vector * 2 * packs + pack;
  const int v_offset = u_offset + packs;

  Pack<kWidth> us = x[u_offset];
  Pack<kWidth> vs = x[v_offset];
  const Pack<kWidth> my_cosines = cosines[token * packs + pack];
  const Pack<kWidth> my_sines = sines[token * packs + pack];

#pragma unroll
  for (int i = 0; i < kWidth; ++i) {
    const float u = __half2float(us.elements[i]);
    const float v = __half2float(vs.elements[i]);
    const float cosine = __half2float(my_cosines.elements[i]);
    const float sine = __half2float(my_sines.elements[i]);
    us.elements[i] = __float2half(u * cosine - v * sine);
    vs.elements[i] = __float2half(v * cosine + u * sine);
  }

  x[u_offset] = us;
  x[v_offset] = vs;
}

template <int kWidth>
void launch(__half* x, const __half* cosines, const __half* sines, int tokens, int heads,
            int pairs) {
  const int packs = pairs / kWidth;
  const int count = tokens * heads * packs;
  if (count == 0) return;
  rope<<<(count + kThreads - 1) / kThreads, kThreads>>>(
      reinterpret_cast<Pack<kWidth>*>(x), reinterpret_cast<const Pack<kWidth>*>(cosines),
      reinterpret_cast<const Pack<kWidth>*>(sines), heads, packs, count);
}

bool is_aligned(const void* pointer) {
  return reinterpret_cast<uintptr_t>(pointer) % sizeof(Pack<kWidest>) == 0;
}

// `x` is tokens x heads x head_size, and is updated in place. Each table is tokens x head_size / 2.
extern "C" void launch_rope(__half* x, const __half* cosines, const __half* sines, int tokens,
                            int heads, int head_size) {
  const int pairs = head_size / 2;
  if (pairs % kWidest == 0 && is_aligned(x) && is_aligned(cosines) && is_aligned(sines)) {
    launch<kWidest>(x, cosines, sines, tokens, heads, pairs);
  } else {
    launch<1>(x, cosines, sines, tokens, heads, pairs);
  }
}
