#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "simulator/machine/isa/lanes.h"
#include "simulator/ptx/module.h"

// Which lane holds which element of a matrix.
namespace warpschool::machine::isa {

struct Cell {
  std::uint8_t row = 0;
  std::uint8_t column = 0;

  bool operator==(const Cell&) const = default;
};

/// The cell of an 8x8 matrix of 16-bit values that ldmatrix puts in the low (0) or high (1) half of
/// a lane's register. Register j holds matrix j, whose row r is at the address in lane 8 * j + r.
constexpr Cell ldmatrix_cell(unsigned lane, unsigned half, bool transposed) {
  const auto group = static_cast<std::uint8_t>(lane / 4);
  const auto position = static_cast<std::uint8_t>(lane % 4 * 2 + half);
  return transposed ? Cell{position, group} : Cell{group, position};
}

/// A fragment as wmma.load and wmma.store move it. A "line" is a row of a .row matrix or a column
/// of a .col one, so an element lies `line * stride + position` elements past the address.
struct WmmaLayout {
  struct Place {
    std::uint8_t line = 0;
    std::uint8_t position = 0;
  };
  std::string_view shape;
  unsigned element_bytes = 0;  // 1, 2, 4 or 8; a register holds its elements lowest first
  unsigned registers = 0;      // of 32 bits, or of 64 when the elements are
  unsigned elements_per_lane = 0;
  unsigned default_stride = 0;  // in elements, for an instruction without a stride operand
  std::vector<Place> places;    // [lane * elements_per_lane + element]; f16 inputs repeat places
};

/// The layout for a wmma.load or wmma.store; nothing for an unknown shape or type.
std::optional<WmmaLayout> decode_wmma_layout(const ptx::Instruction& instruction);

}  // namespace warpschool::machine::isa
