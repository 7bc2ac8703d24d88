// Lab: plain matrix multiplication. The specification is in lessons/lab-plain-matmul/README.md.

// c = a b, where `a` is m x k, `b` is k x n and `c` is m x n. All are row-major.
extern "C" void launch_matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  // TODO: write a kernel above, and launch it here.
}
