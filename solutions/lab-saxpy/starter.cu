// Lab: SAXPY. y[i] = a * x[i] + y[i]. The specification is in lessons/lab-saxpy/README.md.

// `x` and `y` are in device memory.
extern "C" void launch_saxpy(float a, const float* x, float* y, int n) {
  // TODO: write a kernel above, and launch it here.
}

// `x` and `y` are in host memory. Returns the first error, and frees all that it allocates.
extern "C" cudaError_t saxpy_from_host(float a, const float* x, float* y, int n) {
  // TODO: allocate, copy in, launch, copy out, free.
  return cudaSuccess;
}
