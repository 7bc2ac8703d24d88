// Lesson 03: copy n floats from `x` to `out`, and pad `out` to `length` with `value`.

constexpr int kThreads = 128;  // In each block.

// One thread's part of a tile of kBlockSize elements, whose type is T.
template <class T, int kBlockSize>
struct Tile {
  static_assert(kBlockSize % kThreads == 0, "every thread must hold the same number of elements");
  static constexpr int kSlots = kBlockSize / kThreads;

  T slots[kSlots];
};

// The numbers from `start` to start + kBlockSize - 1, each in one slot of one thread.
template <int kBlockSize>
__device__ Tile<int, kBlockSize> arange(int start) {
  Tile<int, kBlockSize> offsets;
#pragma unroll
  for (int slot = 0; slot < offsets.kSlots; ++slot) {
    // TODO: the position in the tile of the element that this thread keeps in this slot.
    const int position = /*[blank position]*/ slot * kThreads + threadIdx.x /*[end]*/;
    offsets.slots[slot] = start + position;
  }
  return offsets;
}

// `data` has `size` elements. A slot whose offset is past the end gets `other`.
template <int kBlockSize>
__device__ Tile<float, kBlockSize> load(const float* data, int size,
                                        const Tile<int, kBlockSize>& offsets, float other) {
  Tile<float, kBlockSize> values;
#pragma unroll
  for (int slot = 0; slot < offsets.kSlots; ++slot) {
    const int offset = offsets.slots[slot];
    // TODO: the value for this slot.
    values.slots[slot] = /*[blank load]*/ offset < size ? data[offset] : other /*[end]*/;
  }
  return values;
}

// `data` has `size` elements. A slot whose offset is past the end is not stored.
template <int kBlockSize>
__device__ void store(float* data, int size, const Tile<int, kBlockSize>& offsets,
                      const Tile<float, kBlockSize>& values) {
  // TODO: the whole function.
  /*[blank store]*/
#pragma unroll
  for (int slot = 0; slot < offsets.kSlots; ++slot) {
    const int offset = offsets.slots[slot];
    if (offset < size) data[offset] = values.slots[slot];
  } /*[end]*/
}

// What one block does to its tile. Only `arange` needs to know about threads.
template <int kBlockSize>
__global__ void pad(const float* x, int n, float* out, int length, float value) {
  const auto offsets = arange<kBlockSize>(blockIdx.x * kBlockSize);
  store(out, length, offsets, load(x, n, offsets, value));
}

template <int kBlockSize>
void launch(const float* x, int n, float* out, int length, float value) {
  // TODO: the fewest blocks that write all of `out`.
  const int blocks = /*[blank blocks]*/ (length + kBlockSize - 1) / kBlockSize /*[end]*/;
  pad<kBlockSize><<<blocks, kThreads>>>(x, n, out, length, value);
}

// n <= length, and block_size, the elements in a tile, is 128, 512 or 2048.
extern "C" void launch_pad(const float* x, int n, float* out, int length, float value,
                           int block_size) {
  /*[guard empty]*/ if (length == 0) return; /*[end]*/

  // TODO: call the `launch` that was compiled for block_size.
  /*[blank dispatch]*/ switch (block_size) {
    case 128: return launch<128>(x, n, out, length, value);
    case 512: return launch<512>(x, n, out, length, value);
    case 2048: return launch<2048>(x, n, out, length, value);
  } /*[end]*/
}
