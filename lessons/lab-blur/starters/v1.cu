// Lab: a box blur of an RGB image. The specification is in lessons/lab-blur/README.md.
#include <cstdint>

// A pixel is three bytes. A stride is the number of bytes from one row's start to the next.
extern "C" void launch_blur(const uint8_t* in, size_t in_stride, uint8_t* out, size_t out_stride,
                            int height, int width, int radius) {
  // TODO: write a kernel above, and launch it here.
}
