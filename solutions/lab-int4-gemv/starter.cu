// Lab: a matrix of 4-bit weights times a vector.
// The specification is in lessons/lab-int4-gemv/README.md.
#include <cuda_fp16.h>

#include <cstdint>

// `weights` has two codes in each byte, and `scales` one scale for each 128 codes of a row.
extern "C" void launch_gemv(const uint8_t* weights, const __half* scales, const __half* x, float* y,
                            int rows, int cols) {
  // TODO: write a kernel above, and launch it here.
}
