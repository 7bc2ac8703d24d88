#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "simulator/machine/isa/dispatch.h"
#include "simulator/machine/isa/lanes.h"
#include "simulator/machine/isa/operation.h"

// Turns a function of one lane's values into a function of whole registers. The scalar function's
// signature gives the operands' storage: bool is a predicate, and a struct as first parameter is
// the decoded mode.
namespace warpschool::machine::isa {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using s8 = std::int8_t;
using s16 = std::int16_t;
using s32 = std::int32_t;
using s64 = std::int64_t;

template <class T>
using Word = std::conditional_t<sizeof(T) == 8, u64, u32>;

template <class T>
inline constexpr Storage storage_for = std::is_same_v<T, bool> ? Storage::kMask
                                       : sizeof(T) == 8        ? Storage::kLanes64
                                                               : Storage::kLanes32;

// A table, because baseline x86-64 has no vector shift by a different count in each lane.
inline constexpr Lanes32 kLaneBits = [] {
  Lanes32 bits{};
  for (unsigned lane = 0; lane < kWarpSize; ++lane) bits[lane] = u32{1} << lane;
  return bits;
}();

template <class T>
T from_word(Word<T> word) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<T>(word);
  } else {
    return static_cast<T>(word);
  }
}

template <class T>
Word<T> to_word(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<Word<T>>(value);
  } else {
    return static_cast<Word<T>>(value);
  }
}

/// A source operand, read as T.
template <class T>
class Source {
 public:
  explicit Source(const void* lanes) : lanes_(static_cast<const Word<T>*>(lanes)) {}
  T operator[](unsigned lane) const { return from_word<T>(lanes_[lane]); }

 private:
  const Word<T>* lanes_;
};

template <>
class Source<bool> {
 public:
  explicit Source(const void* mask) : mask_(*static_cast<const LaneMask*>(mask)) {}
  bool operator[](unsigned lane) const { return (mask_ & kLaneBits[lane]) != 0; }

 private:
  LaneMask mask_;
};

/// Copies the active lanes of `values` to a destination operand.
void write_lanes(void* destination, const Lanes32& values, LaneMask active);
void write_lanes(void* destination, const Lanes64& values, LaneMask active);
inline void write_mask(void* destination, LaneMask values, LaneMask active) {
  LaneMask& mask = *static_cast<LaneMask*>(destination);
  mask = (mask & ~active) | (values & active);
}

template <class Mode>
u64 pack_mode(const Mode& mode) {
  static_assert(sizeof(Mode) <= sizeof(u64) && std::is_trivially_copyable_v<Mode>);
  u64 bits = 0;
  std::memcpy(&bits, &mode, sizeof(Mode));
  return bits;
}

template <class Mode>
Mode unpack_mode(u64 bits) {
  Mode mode;
  std::memcpy(static_cast<void*>(&mode), &bits, sizeof(Mode));
  return mode;
}

/// A lane function with one destination, and the operands that it expects.
struct Form {
  LaneFunction function = nullptr;
  Storage result = Storage::kLanes32;
  u8 source_count = 0;
  std::array<Storage, 4> sources{};
};

namespace detail {

struct NoMode {};

template <auto Scalar, class Mode, class Result, class... Arguments>
struct Loops {
  static Form form(LaneFunction function) {
    return {function, storage_for<Result>, sizeof...(Arguments), {storage_for<Arguments>...}};
  }

  static void all(void* const* operands, LaneMask active, u64 mode) {
    [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      over_all(operands[0], active, unpack_mode<Mode>(mode),
               Source<Arguments>(operands[Index + 1])...);
    }
    (std::index_sequence_for<Arguments...>{});
  }

  static void each(void* const* operands, LaneMask active, u64 mode) {
    [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      over_each(operands[0], active, unpack_mode<Mode>(mode),
                Source<Arguments>(operands[Index + 1])...);
    }
    (std::index_sequence_for<Arguments...>{});
  }

 private:
  static Result call([[maybe_unused]] Mode mode, Arguments... arguments) {
    if constexpr (std::is_same_v<Mode, NoMode>) {
      return Scalar(arguments...);
    } else {
      return Scalar(mode, arguments...);
    }
  }

  static void over_all(void* destination, LaneMask active, Mode mode,
                       Source<Arguments>... sources) {
    alignas(32) std::array<Word<Result>, kWarpSize> partial;
    auto* results = active == kAllLanes ? static_cast<Word<Result>*>(destination) : partial.data();
    // Operands are the same register or apart, so no lane depends on another.
#if !defined(__clang__)
#pragma GCC ivdep
#endif
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
      results[lane] = to_word(call(mode, sources[lane]...));
    }
    if (active != kAllLanes) write_lanes(destination, partial, active);
  }

  static void over_each(void* destination, LaneMask active, Mode mode,
                        Source<Arguments>... sources) {
    for (; active != 0; active &= active - 1) {
      const auto lane = static_cast<unsigned>(std::countr_zero(active));
      const Result result = call(mode, sources[lane]...);
      if constexpr (std::is_same_v<Result, bool>) {
        write_mask(destination, result ? kAllLanes : 0, kLaneBits[lane]);
      } else {
        static_cast<Word<Result>*>(destination)[lane] = to_word(result);
      }
    }
  }
};

template <auto Scalar, class Result, class... Arguments>
Loops<Scalar, NoMode, Result, Arguments...> loops_for(Result (*)(Arguments...));

template <auto Scalar, class Result, class Mode, class... Arguments>
requires std::is_class_v<Mode> Loops<Scalar, Mode, Result, Arguments...> loops_for(
    Result (*)(Mode, Arguments...));

}  // namespace detail

/// For common instructions: computes all lanes at once. `Scalar` should be free of branches.
template <auto Scalar>
Form vectorized() {
  using Loops = decltype(detail::loops_for<Scalar>(Scalar));
  return Loops::form(fastest<&Loops::all>());
}

/// For rare or costly instructions: visits the active lanes, and compiles much faster.
template <auto Scalar>
Form per_lane() {
  using Loops = decltype(detail::loops_for<Scalar>(Scalar));
  return Loops::form(&Loops::each);
}

}  // namespace warpschool::machine::isa
