#include "simulator/machine/isa/matrix_layout.h"

#include <algorithm>
#include <array>
#include <bit>

namespace warpschool::machine::isa {
namespace {

unsigned log2_of(unsigned power) {
  return static_cast<unsigned>(std::countr_zero(std::max(power, 1U)));
}

// wmma computes m8n32k16 as the transpose of m32n8k16.
bool is_transposed(Shape shape) { return shape.n == 32; }

}  // namespace

std::optional<NamedShape> find_shape(const ptx::Instruction& instruction) {
  static constexpr auto kShapes = std::to_array<NamedShape>({{"m8n8k4", {8, 8, 4}},
                                                             {"m8n8k16", {8, 8, 16}},
                                                             {"m8n8k32", {8, 8, 32}},
                                                             {"m16n8k4", {16, 8, 4}},
                                                             {"m16n8k8", {16, 8, 8}},
                                                             {"m16n8k16", {16, 8, 16}},
                                                             {"m16n8k32", {16, 8, 32}},
                                                             {"m16n8k64", {16, 8, 64}},
                                                             {"m16n16k8", {16, 16, 8}},
                                                             {"m16n16k16", {16, 16, 16}},
                                                             {"m32n8k16", {32, 8, 16}},
                                                             {"m8n32k16", {8, 32, 16}}});
  const auto* found = std::ranges::find_if(
      kShapes, [&](const NamedShape& shape) { return instruction.has(shape.name); });
  return found == kShapes.end() ? std::nullopt : std::optional(*found);
}

FragmentLayout::FragmentLayout(Shape shape, Role role, unsigned element_bits)
    : rows_(role == Role::kB ? shape.k : shape.m),
      columns_(role == Role::kA ? shape.k : shape.n),
      lines_are_rows_(role == Role::kA || (role == Role::kAccumulator && !is_transposed(shape))),
      run_log_(role == Role::kAccumulator ? 1 : log2_of(32 / element_bits)),
      across_log_(log2_of((lines_are_rows_ ? columns_ : rows_) / 4 >> run_log_)),
      paired_log_(is_transposed(shape) ? role != Role::kA : role != Role::kB && rows_ > 8) {}

unsigned register_count(const FragmentLayout& layout, unsigned element_bits,
                        bool is_wmma_half_input) {
  return is_wmma_half_input
             ? 8
             : layout.elements_per_lane() * element_bits / std::max(element_bits, 32U);
}

}  // namespace warpschool::machine::isa
