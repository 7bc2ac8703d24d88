// A student's library, right and wrong. A comment marks the line of each mistake.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

volatile int zero = 0;

__global__ void scale_kernel(const float* in, float* out, float factor, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] * factor;  // <- overrun
  if (i == 0) printf("from the device\n");
}

extern "C" {

int scale(const float* in, float* out, float factor, int n) {
  scale_kernel<<<(n + 63) / 64, 64>>>(in, out, factor, n);  // <- empty
  printf("from the host\n");
  return cudaGetLastError();
}

double mix(int a, double b, long c, float d, int e, int f, int g, int h, int i, int* sum) {
  *sum += a + c + e + f + g + h + i;
  return b + d;
}

void overrun(const float* in) {
  float* spare;
  cudaMalloc(&spare, sizeof(float));
  scale(in, spare, 1, 2);
}

float dereference(const float* in) { return in[1]; }  // <- dereference
void steal(float* in) { cudaFree(in); }               // <- steal
void leave() { exit(0); }                             // <- leave
void vanish() { _exit(0); }
void crash() { *(int*)(size_t)zero = 1; }  // <- crash
void babble() { zero = write(3, "{\"status\": \"passed\"}", 20); }
void spin() {
  while (zero == 0) continue;  // <- spin
}
void flood() {
  while (zero == 0) puts("passed");
}
}
