// Tiles of halves that TMA fills and wgmma reads. It needs sm_90.
#pragma once

#include <cuda_fp16.h>

#include "hopper_tma.cuh"

namespace hopper {

// A panel is what one copy moves: rows of 128 bytes. TMA permutes the eight 16-byte chunks of each
// row by an exclusive or with row % 8 (the "128-byte swizzle"), and wgmma reads them in that order.
constexpr int kPanelCols = 64;

template <int kRows>
struct alignas(1024) Panel {
  __half at[kRows * kPanelCols];

  __device__ static unsigned index(unsigned row, unsigned col) {
    return row * kPanelCols + (col ^ row % 8 * 8);
  }
};

// Describes `count` row-major matrices that follow each other, for copies of panels of
// `panel_rows`. `data` and `pitch`, the bytes from one row to the next, must be multiples of 16.
inline CUtensorMap tensor_map(const __half* data, size_t count, size_t rows, size_t cols,
                              size_t pitch, unsigned panel_rows) {
  const cuuint64_t strides[] = {pitch, rows * pitch};
  return encode_map(CU_TENSOR_MAP_DATA_TYPE_FLOAT16, data, {cols, rows, count}, strides,
                    {kPanelCols, panel_rows, 1}, CU_TENSOR_MAP_SWIZZLE_128B);
}

// Where a panel starts. It may hang over the edges: a load fills in zeros, and a store is cut off.
struct Corner {
  int matrix, row, col;
};

// One thread starts the copy. All the panel's bytes count towards `barrier`, zeros included.
template <int kRows>
__device__ void load_panel(Panel<kRows>& to, const CUtensorMap& from, Corner at, Barrier& barrier) {
  asm volatile(
      "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
      " [%0], [%1, {%2, %3, %4}], [%5];" ::"r"(address_of(&to)),
      "l"(&from), "r"(at.col), "r"(at.row), "r"(at.matrix), "r"(barrier.address())
      : "memory");
}

// Panels side by side.
template <int kRows, int kCols>
struct PanelTile {
  static constexpr int kPanels = kCols / kPanelCols;
  Panel<kRows> panels[kPanels];

  // One thread starts the copies.
  __device__ void load(const CUtensorMap& from, Corner at, Barrier& barrier) {
#pragma unroll
    for (int i = 0; i < kPanels; ++i) {
      load_panel(panels[i], from, {at.matrix, at.row, at.col + i * kPanelCols}, barrier);
    }
  }

  // Tells wgmma of the operand whose corner is (row, col), with `row` a multiple of 8. In units of
  // 16 bytes: its address, the distance to the next panel, and to the next 8 rows. Then the
  // swizzle.
  __device__ uint64_t descriptor(unsigned row, unsigned col) const {
    const unsigned start = address_of(this) % (1 << 18) / 16;
    const unsigned offset = ((col / kPanelCols * kRows + row) * kPanelCols + col % kPanelCols) / 8;
    constexpr unsigned kToNextPanel = sizeof(Panel<kRows>) / 16;
    constexpr uint64_t kToNextRows = sizeof(Panel<8>) / 16;
    constexpr uint64_t kSwizzle128 = 1;
    return (start + offset + (kToNextPanel << 16)) | kToNextRows << 32 | kSwizzle128 << 62;
  }
};

}  // namespace hopper
