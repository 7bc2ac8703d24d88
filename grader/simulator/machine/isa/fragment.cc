#include "simulator/machine/isa/fragment.h"

#include <algorithm>

#include "simulator/machine/isa/matrix_layout.h"

namespace warpschool::machine::isa {

std::optional<WmmaLayout> decode_wmma_layout(const ptx::Instruction& instruction) {
  const auto named = find_shape(instruction);
  const std::vector<ptx::Type> types = instruction.types();
  if (!named || types.size() != 1 || ptx::size_of(types[0]) > 8) return std::nullopt;
  const Role role = instruction.has("a")   ? Role::kA
                    : instruction.has("b") ? Role::kB
                                           : Role::kAccumulator;
  const unsigned bytes = ptx::size_of(types[0]);
  const FragmentLayout fragment(named->shape, role, 8 * bytes);
  const bool by_rows = instruction.has("row");

  WmmaLayout layout{.shape = named->name, .element_bytes = bytes};
  layout.registers =
      register_count(fragment, 8 * bytes, role != Role::kAccumulator && types[0] == ptx::Type::f16);
  if (layout.registers == 0) return std::nullopt;
  layout.elements_per_lane = layout.registers * std::max(4 / bytes, 1U);
  layout.default_stride = by_rows ? fragment.columns() : fragment.rows();
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    for (unsigned element = 0; element < layout.elements_per_lane; ++element) {
      const Cell cell = fragment.cell(lane, element % fragment.elements_per_lane());
      layout.places.push_back({by_rows ? cell.row : cell.column, by_rows ? cell.column : cell.row});
    }
  }
  return layout;
}

}  // namespace warpschool::machine::isa
