#pragma once

#include <array>

#include "simulator/machine/launch.h"
#include "simulator/ptx/type.h"

namespace warpschool::machine {

// What a CUtensorMap holds on the simulator. A kernel may build one from zeros, field by field.
struct TensorMap {
  static constexpr uint32_t kAlignment = 64;
  static constexpr uint32_t kMaxDimensions = 5;
  static constexpr uint32_t kMaxBox = 256;
  static constexpr uint32_t kMaxStep = 8;

  // CUtensorMapDataType
  enum Type : uint8_t {
    kU8,
    kU16,
    kU32,
    kS32,
    kU64,
    kS64,
    kF16,
    kF32,
    kF64,
    kBf16,
    kF32Flushed,
    kTf32,
    kTf32Flushed,
    kTypeCount
  };
  // CUtensorMapSwizzle
  enum Swizzle : uint8_t { kNoSwizzle, kSwizzle32, kSwizzle64, kSwizzle128, kSwizzleCount };

  ptx::Type element() const {
    using enum ptx::Type;
    constexpr std::array kElements{u8, u16, u32, s32, u64, s64, f16, f32, f64, bf16, f32, f32, f32};
    return kElements.at(type);
  }

  Address address = 0;
  uint64_t unused = 0;  // Libraries clear a bit here, to work round a fault of some drivers.
  std::array<uint64_t, kMaxDimensions - 1> strides{};  // In bytes, from the second dimension on.
  std::array<uint32_t, kMaxDimensions> last_indices{};
  std::array<uint16_t, kMaxDimensions> box{};
  std::array<uint8_t, kMaxDimensions> steps{};
  uint8_t last_dimension = 0;
  uint8_t type = kU8;
  uint8_t interleave = 0;
  uint8_t swizzle = kNoSwizzle;
  uint8_t fills_with_nan = 0;
  std::array<uint8_t, 40> spare{};
};
static_assert(sizeof(TensorMap) == 128);

// Swizzles move pieces of this size, which is also the unit of a bulk copy.
inline constexpr uint32_t kPieceBytes = 16;

// Where a piece lies when rows of `span` bytes (16 for no swizzle, 32, 64 or 128) are swizzled.
// The pattern starts again at each multiple of 1,024 bytes in shared memory, plus `shift` * 128.
constexpr Address swizzled(Address address, uint32_t span, uint32_t shift = 0) {
  return address ^ ((address / 128 - shift) * kPieceBytes & (span - 1));
}

}  // namespace warpschool::machine
