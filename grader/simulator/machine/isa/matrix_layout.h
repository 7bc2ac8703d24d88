#pragma once

#include <optional>
#include <string_view>

#include "simulator/machine/isa/fragment.h"
#include "simulator/ptx/module.h"

namespace warpschool::machine::isa {

/// D (m x n) = A (m x k) * B (k x n) + C.
struct Shape {
  std::uint8_t m = 0;
  std::uint8_t n = 0;
  std::uint8_t k = 0;

  bool operator==(const Shape&) const = default;
};

enum class Role : std::uint8_t { kA, kB, kAccumulator };

struct NamedShape {
  std::string_view name;
  Shape shape;
};

/// The instruction's modifier such as "m16n8k16", if it is a shape that the hardware has.
std::optional<NamedShape> find_shape(const ptx::Instruction& instruction);

/// How one operand of mma or wmma is spread over a warp. A matrix is cut into tiles of eight lines;
/// in each tile, four neighbouring lanes share a line and hold a run of its elements each.
class FragmentLayout {
 public:
  FragmentLayout(Shape shape, Role role, unsigned element_bits);

  unsigned rows() const { return rows_; }
  unsigned columns() const { return columns_; }
  /// Without the repeats that wmma's f16 inputs have.
  unsigned elements_per_lane() const { return rows_ * columns_ / kWarpSize; }

  Cell cell(unsigned lane, unsigned element) const {
    const unsigned tile = element >> run_log_;
    const unsigned down =
        (tile & ((1U << paired_log_) - 1)) | (tile >> (paired_log_ + across_log_) << paired_log_);
    const unsigned across = (tile >> paired_log_) & ((1U << across_log_) - 1);
    const unsigned line = 8 * down + lane / 4;
    const unsigned position =
        ((across * 4 + lane % 4) << run_log_) + (element & ((1U << run_log_) - 1));
    const auto first = static_cast<std::uint8_t>(lines_are_rows_ ? line : position);
    return {first, static_cast<std::uint8_t>(lines_are_rows_ ? position : line)};
  }

 private:
  unsigned rows_;
  unsigned columns_;
  bool lines_are_rows_;
  unsigned run_log_;     // elements in a run
  unsigned across_log_;  // tiles along a line
  unsigned
      paired_log_;  // 1 if a tile is followed by the one eight lines on, and not by its neighbour
};

/// The registers that an instruction names for one operand, repeats included.
unsigned register_count(const FragmentLayout& layout, unsigned element_bits,
                        bool is_wmma_half_input);

}  // namespace warpschool::machine::isa
