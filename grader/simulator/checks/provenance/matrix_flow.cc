// mma and wmma.mma, as a chain of multiply-adds for each cell.
#include "simulator/checks/provenance/flow.h"
#include "simulator/machine/isa/matrix_layout.h"

namespace warpschool::provenance {
namespace {

using machine::kWarpSize;
using machine::isa::FragmentLayout;
using machine::isa::Role;
using ptx::Type;

struct Fragment {
  Fragment(machine::isa::Shape shape, Role role, Type element)
      : type(element), size(ptx::size_of(element)), layout(shape, role, 8 * size) {}

  unsigned register_of(unsigned element) const { return element * size / std::max(size, 4U); }
  unsigned byte_of(unsigned element) const { return element * size % std::max(size, 4U); }
  size_t cell_of(unsigned lane, unsigned element) const {
    const machine::isa::Cell cell = layout.cell(lane, element);
    return size_t{cell.row} * layout.columns() + cell.column;
  }

  // Row after row, from the sources that start at `first`.
  std::vector<Operand> read(const Flow& flow, size_t first) const {
    std::vector<Operand> cells(size_t{layout.rows()} * layout.columns());
    for (unsigned element = 0; element < layout.elements_per_lane(); ++element) {
      for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        cells[cell_of(lane, element)] =
            flow.read(first + register_of(element), lane, type, byte_of(element));
      }
    }
    return cells;
  }

  Type type;
  unsigned size;
  FragmentLayout layout;
};

}  // namespace

void follow_matrix_product(const Flow& flow) {
  const ptx::Instruction& instruction = *flow.step.place.instruction->source;
  const std::vector<machine::Slot>& results = flow.step.operands.results;
  const std::vector<Type> types = instruction.types();
  const auto named = machine::isa::find_shape(instruction);
  // The factors' type is left out if it is f16 in a wmma, or has four bits.
  if (!named || (types.size() != 4 && !ptx::is_float(types.front()))) {
    const Tags tags = tags_of(flow.calculator.unknown(), 4);
    for (const machine::Slot result : results) {
      for (unsigned lane = 0; lane < kWarpSize; ++lane) flow.tags.set(result, lane, tags);
    }
    return;
  }
  const machine::isa::Shape shape = named->shape;
  const size_t a_registers = instruction.operands[1].elements.size();
  const size_t b_registers = instruction.operands[2].elements.size();
  const auto a = Fragment(shape, Role::kA, types.size() == 4 ? types[1] : Type::f16).read(flow, 0);
  const auto b =
      Fragment(shape, Role::kB, types.size() == 4 ? types[2] : Type::f16).read(flow, a_registers);
  const auto c =
      Fragment(shape, Role::kAccumulator, types.back()).read(flow, a_registers + b_registers);

  const Fragment d(shape, Role::kAccumulator, types.front());
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    Tags tags{};
    for (unsigned element = 0; element < d.layout.elements_per_lane(); ++element) {
      const size_t cell = d.cell_of(lane, element);
      Operand sum = c[cell];
      for (size_t depth = 0; depth < shape.k; ++depth) {
        const std::array terms = {a[cell / shape.n * shape.k + depth],
                                  b[depth * shape.n + cell % shape.n], sum};
        if (terms[0].id == 0 && terms[1].id == 0 && terms[0].number == 0) continue;
        sum.number += terms[0].number * terms[1].number;
        sum.id = flow.calculator.compute(Operation::kMultiplyAdd, terms, sum.number, d.type);
      }
      for (unsigned byte = 0; byte < d.size; ++byte)
        tags[d.byte_of(element) + byte] = tag_of(sum.id, byte);
      flow.tags.set(results[d.register_of(element)], lane, tags);
    }
  }
}

}  // namespace warpschool::provenance
