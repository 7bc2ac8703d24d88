// Lab: rotary position embedding. The specification is in lessons/lab-rope/README.md.
#include <cuda_fp16.h>

// `x` is tokens x heads x head_size, and is updated in place. Each table is tokens x head_size / 2.
extern "C" void launch_rope(__half* x, const __half* cosines, const __half* sines, int tokens,
                            int heads, int head_size) {
  // TODO: write a kernel above, and launch it here.
}
