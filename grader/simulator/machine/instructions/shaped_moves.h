#pragma once

#include <cstring>
#include <type_traits>

#include "simulator/machine/grid.h"
#include "simulator/machine/request.h"

// The parts of a load or store whose lanes have a known shape. They are meant to be inlined into a
// vectorized behaviour.
namespace warpschool::machine {

// An address operand, ready to be resolved without looking at each lane.
class ShapedOperand {
 public:
  // `pc` is that of its instruction. Its base has 64 bits, or else it is a shared address.
  ShapedOperand(size_t pc, const AddressOperand& operand)
      : pc_(pc),
        operand_(operand),
        window_(operand.space ? window_of(*operand.space) : 0),
        kept_bits_(window_ != 0 ? kWindowSize - 1 : ~Address{0}) {}

  size_t pc() const { return pc_; }

  // Null also if some lane's address is undefined.
  const Shape* shape_in(Warp& warp, LaneMask lanes) const {
    const Registers& registers = warp.registers;
    const Slot base = operand_.base;
    if ((registers.taint(base).lanes & lanes) != 0) return nullptr;
    const Shape* const latest = warp.grid.shapes.latest(pc_);
    const bool repeats = latest && (base.storage == Storage::kLanes32
                                        ? latest->is_shape_of(registers.narrow(base), lanes)
                                        : latest->is_shape_of(registers.wide(base), lanes));
    return repeats ? latest : find_shape(warp, operand_, lanes);
  }

  Address lowest_in(const Registers& registers, const Shape& shape) const {
    const Address base = operand_.base.storage == Storage::kLanes32
                             ? registers.narrow(operand_.base)[shape.lowest_lane]
                             : registers.wide(operand_.base)[shape.lowest_lane];
    return window_ | ((base + operand_.offset) & kept_bits_);
  }

 private:
  size_t pc_;
  AddressOperand operand_;
  Address window_;
  Address kept_bits_;
};

// Null for an address that is in none of the block's own plots.
inline const Region* own_shared_region(const Block& block, Address address) {
  const std::vector<Region>& regions = block.shared_regions;
  return plot_of(address) < regions.size() ? &regions[plot_of(address)] : nullptr;
}

// Whether all lanes are aligned and inside the region.
inline bool holds(const Region& region, const Shape& shape, Address lowest, uint32_t width) {
  const uint64_t start = lowest - region.base;
  return start < region.size && region.size - start >= shape.highest_offset + width &&
         ((lowest | shape.offset_bits) & (width - 1)) == 0;
}

inline void spell_out(const Shape& shape, Address lowest, Lanes64& addresses) {
  for (unsigned lane = 0; lane < kWarpSize; ++lane) addresses[lane] = lowest + shape.offsets[lane];
}

// Each lane moves `kCount` elements, each to or from a register of its own. The pointers are to the
// lowest byte of the request.
template <typename Element, size_t kCount>
class ShapedMoves {
 public:
  using Slots = std::array<Slot, kCount>;
  using Packed = std::array<Element, kWarpSize * kCount>;
  static constexpr uint32_t kWidth = sizeof(Element) * kCount;

  // At each of `repeats`' distances.
  template <typename Repeats>
  static bool are_defined(const ByteState* states, const Shape& shape, const Repeats& repeats) {
    if (shape.group_step == kWidth)
      return all_have_bit<uint64_t, Shape::kGroup, Shape::kGroup * kWidth>(states, shape, repeats);
    if (shape.group_step == 0)
      return all_have_bit<Element, Shape::kGroup, kWidth>(states, shape, repeats);
    // The offset of a lane that takes no part is 0, which is that of one that does.
    return all_have_bit<Element, 1, kWidth>(states, shape, repeats);
  }

  static void gather(const std::byte* bytes, const Shape& shape, const Slots& slots,
                     Registers& registers) {
    const LaneMask lanes = shape.lanes;
    const uint32_t* const offsets = shape.offsets.data();
    std::array<Word*, kCount> results;
    for (size_t i = 0; i < kCount; ++i) results[i] = static_cast<Word*>(registers.data(slots[i]));
    if (kIsOneWord && shape.group_step == kWidth) {
      for (unsigned lane = 0; lane < kWarpSize; lane += Shape::kGroup)
        copy_group(results[0] + lane, bytes + offsets[lane]);
    } else if (shape.group_step == 0) {
      for (unsigned lane = 0; lane < kWarpSize; lane += Shape::kGroup) {
        const std::byte* const first = bytes + offsets[lane];
        for (size_t i = 0; i < kCount; ++i)
          fill_group(results[i] + lane, read<Element>(first + i * sizeof(Element)));
      }
    } else {
      for_each_lane(lanes, [&](unsigned lane) {
        const std::byte* const first = bytes + offsets[lane];
        for (size_t i = 0; i < kCount; ++i)
          results[i][lane] = read<Element>(first + i * sizeof(Element));
      });
    }
    for (const Slot slot : slots) registers.define(slot, lanes);
  }

  // Returns the lanes' bytes, one lane after another: in `packed`, unless the register has them so.
  static const std::byte* pack(const Registers& registers, const Slots& slots, Packed& packed) {
    if (kIsOneWord) return static_cast<const std::byte*>(registers.data(slots[0]));
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
      for (size_t i = 0; i < kCount; ++i)
        packed[lane * kCount + i] = static_cast<const Word*>(registers.data(slots[i]))[lane];
    }
    return reinterpret_cast<const std::byte*>(packed.data());
  }

  static void scatter(const std::byte* data, const Shape& shape, std::byte* bytes,
                      ByteState* states) {
    constexpr auto kWritten = static_cast<int>(ByteState::kKernel);
    if (kWidth >= sizeof(uint32_t) && shape.group_step == kWidth) {
      for (unsigned lane = 0; lane < kWarpSize; lane += Shape::kGroup) {
        const uint32_t offset = shape.offsets[lane];
        for (size_t at = 0; at < Shape::kGroup * kWidth; at += sizeof(Group))
          copy_group(bytes + offset + at, data + lane * kWidth + at);
        std::memset(states + offset, kWritten, Shape::kGroup * kWidth);
      }
      return;
    }
    for_each_lane(shape.lanes, [&](unsigned lane) {
      const uint32_t offset = shape.offsets[lane];
      std::memcpy(bytes + offset, data + lane * kWidth, kWidth);
      std::memset(states + offset, kWritten, kWidth);
    });
  }

 private:
  using Word = std::conditional_t<sizeof(Element) == sizeof(uint64_t), uint64_t, uint32_t>;
  using Group
      [[gnu::vector_size(Shape::kGroup * sizeof(uint32_t)), gnu::aligned(1), gnu::may_alias]] =
          uint32_t;
  static constexpr bool kIsOneWord = sizeof(Element) == sizeof(uint32_t) && kCount == 1;

  template <typename T>
  static T read(const void* from) {
    T value;
    std::memcpy(&value, from, sizeof value);
    return value;
  }

  // A memcpy would write two halves, for which the next instruction's wider read has to wait.
  static void copy_group(void* to, const void* from) {
    *static_cast<Group*>(to) = *static_cast<const Group*>(from);
  }

  static void fill_group(Word* to, Word value) {
    // Once it is unrolled, g++ no longer makes one vector store of it.
#pragma GCC unroll 1
    for (size_t lane = 0; lane < Shape::kGroup; ++lane) to[lane] = value;
  }

  template <typename Action>
  static void for_each_lane(LaneMask lanes, Action action) {
    if (lanes == kAllLanes) {
      for (unsigned lane = 0; lane < kWarpSize; ++lane) action(lane);
    } else {
      for (const unsigned lane : EachBit(lanes)) action(lane);
    }
  }

  // Of `kBytes` states at every `kStride`th lane.
  template <typename Chunk, unsigned kStride, size_t kBytes, typename Repeats>
  static bool all_have_bit(const ByteState* states, const Shape& shape, const Repeats& repeats) {
    constexpr auto kDefined = static_cast<Chunk>(0x0101010101010101 * kDefinedBit);
    Chunk common = kDefined;
    for (const Repeat& repeat : repeats) {
      for (unsigned lane = 0; lane < kWarpSize; lane += kStride) {
        for (size_t at = 0; at < kBytes; at += sizeof(Chunk))
          common &= read<Chunk>(states + repeat.distance + shape.offsets[lane] + at);
      }
    }
    return common == kDefined;
  }
};

}  // namespace warpschool::machine
