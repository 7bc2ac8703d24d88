// Lab: the cross-entropy loss and its gradient.
// The specification is in lessons/lab-cross-entropy/README.md.

// `logits` and `gradient` are rows x cols. A target of -1 means that its row is ignored.
extern "C" void launch_cross_entropy(const float* logits, const int* targets, float* losses,
                                     float* gradient, int rows, int cols) {
  // TODO: write a kernel above, and launch it here.
}

// Starter lab-cross-entropy, version 1.
