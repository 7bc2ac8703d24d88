// Tiles: write what one block does to its tile, and leave the threads to this file.
//
//   const auto offsets = tile::arange<kBlockSize, kThreads>(blockIdx.x * kBlockSize);
//   const auto mask = offsets < n;
//   const auto values = tile::load(x, offsets, mask, 0.0f);
//   tile::store(out, offsets, tile::map([](float v) { return v * v; }, values), mask);
//
// Every thread of a one-dimensional block of kThreads makes the same calls. None waits for another.
#pragma once

namespace tile {

// One thread's share of a tile of kSize elements. The loops below are unrolled, so that every slot
// has a constant index and can live in a register.
template <class T, int kSize, int kThreads>
struct Tile {
  static_assert(kSize % kThreads == 0, "every thread must hold the same number of elements");
  static constexpr int kSlots = kSize / kThreads;

  T slots[kSlots];
};

// start, start + 1, ..., start + kSize - 1. The threads take them in turn, so that neighbouring
// threads hold neighbouring elements.
template <int kSize, int kThreads>
__device__ Tile<int, kSize, kThreads> arange(int start) {
  Tile<int, kSize, kThreads> offsets;
#pragma unroll
  for (int slot = 0; slot < offsets.kSlots; ++slot) {
    offsets.slots[slot] = start + slot * kThreads + threadIdx.x;
  }
  return offsets;
}

// function(a, b, ...) for every element, masked or not.
template <class Function, int kSize, int kThreads, class... T>
__device__ auto map(Function function, const Tile<T, kSize, kThreads>&... tiles) {
  Tile<decltype(function(tiles.slots[0]...)), kSize, kThreads> results;
#pragma unroll
  for (int slot = 0; slot < results.kSlots; ++slot) {
    results.slots[slot] = function(tiles.slots[slot]...);
  }
  return results;
}

template <int kSize, int kThreads>
__device__ Tile<bool, kSize, kThreads> operator<(const Tile<int, kSize, kThreads>& offsets, int n) {
  return map([n](int offset) { return offset < n; }, offsets);
}

// An element whose mask is false touches no memory, and holds `other`.
template <class T, int kSize, int kThreads>
__device__ Tile<T, kSize, kThreads> load(const T* data, const Tile<int, kSize, kThreads>& offsets,
                                         const Tile<bool, kSize, kThreads>& mask, T other) {
  return map([=](int offset, bool inside) { return inside ? data[offset] : other; }, offsets, mask);
}

template <class T, int kSize, int kThreads>
__device__ void store(T* data, const Tile<int, kSize, kThreads>& offsets,
                      const Tile<T, kSize, kThreads>& values,
                      const Tile<bool, kSize, kThreads>& mask) {
#pragma unroll
  for (int slot = 0; slot < offsets.kSlots; ++slot) {
    if (mask.slots[slot]) data[offsets.slots[slot]] = values.slots[slot];
  }
}

}  // namespace tile
