// Lab: a histogram of bytes. The specification is in lessons/lab-histogram/README.md.
#include <cstdint>

// Sets each of the 256 `bins` to the number of bytes of `x` that have its value.
extern "C" void launch_histogram(const uint8_t* x, unsigned* bins, int n) {
  // TODO: write a kernel above, and launch it here.
}
