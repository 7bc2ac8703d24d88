// Lesson 07: two kernels over n sound clips of 100 samples. Both are right, and both are slow.

constexpr int kSamples = 100;
constexpr int kThreads = 256;  // In each block.

// Makes each clip grow from silence to its full volume. Each block owns kThreads clips.
// The order in memory is fixed: one clip after another. You choose which thread does what.
__global__ void fade_in(const float* x, float* out, int n) {
  const int first_clip = blockIdx.x * kThreads;
  for (int iteration = 0; iteration < kSamples; ++iteration) {
    // REPAIR: define `clip` and `sample`: the element that this thread does in this iteration.
    /*[repair owner]*/ const int position = iteration * kThreads + threadIdx.x;
    const int clip = first_clip + position / kSamples;
    const int sample = position % kSamples; /*[end]*/

    /*[guard fade_mask]*/ if (clip < n) /*[end]*/ {
      const int offset = clip * kSamples + sample;
      out[offset] = x[offset] * (sample * (1.0f / kSamples));
    }
  }
}

// The offset of a sample in `table`, which has room for n rounded up to a multiple of 32 clips.
// `__host__ __device__` lets both sides call it: the host fills the table, and the kernel reads it.
__host__ __device__ int place(int clip, int sample, int n) {
  // REPAIR: the body of this function.
  /*[repair layout]*/ const int stride = (n + 31) / 32 * 32;
  return sample * stride + clip; /*[end]*/
}

// Adds up the squares of each clip's samples. The threads are fixed: each does one whole clip.
// You choose the order in memory, through `place`.
__global__ void energy(const float* table, float* out, int n) {
  const int clip = blockIdx.x * kThreads + threadIdx.x;
  /*[guard energy_mask]*/ if (clip >= n) return; /*[end]*/
  float sum = 0.0f;
  for (int sample = 0; sample < kSamples; ++sample) {
    const float value = table[place(clip, sample, n)];
    sum += value * value;
  }
  out[clip] = sum;
}

// Runs on the CPU. The grader builds the table from these offsets, and copies it to the GPU.
extern "C" void list_places(int* places, int n) {
  for (int clip = 0; clip < n; ++clip) {
    for (int sample = 0; sample < kSamples; ++sample) *places++ = place(clip, sample, n);
  }
}

int blocks_for(int n) { return (n + kThreads - 1) / kThreads; }

extern "C" void launch_fade_in(const float* x, float* out, int n) {
  if (n > 0) fade_in<<<blocks_for(n), kThreads>>>(x, out, n);
}

extern "C" void launch_energy(const float* table, float* out, int n) {
  if (n > 0) energy<<<blocks_for(n), kThreads>>>(table, out, n);
}
