// Lab: a 2-D convolution. The specification is in lessons/lab-convolution/README.md.

// `weights` is a square of side 2 * radius + 1. All three arrays are in device memory.
extern "C" void launch_convolution(const float* in, const float* weights, float* out, int height,
                                   int width, int radius) {
  // TODO: write a kernel above, and launch it here.
}
