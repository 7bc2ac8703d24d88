// Three passes of CUB, with no fusion between them.
#include "library_rows.cuh"

extern "C" void launch_softmax(const float* x, float* out, int rows, int cols, int) {
  library::softmax(library::Stored{x}, out, rows, cols);
}
