// Lab: an inclusive prefix sum. The specification is in lessons/lab-scan/README.md.

// out[i] = x[0] + ... + x[i]. `scratch` has n + 1024 ints, for any use.
extern "C" void launch_scan(const int* x, int* out, int* scratch, int n) {
  // TODO: write your kernels above, and launch them here.
}
