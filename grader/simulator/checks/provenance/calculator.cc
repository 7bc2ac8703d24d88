#include "simulator/checks/provenance/calculator.h"

#include <algorithm>
#include <cmath>

namespace warpschool::provenance {

Operand Calculator::read(const Tag* tags, uint64_t bits, ptx::Type type) const {
  const unsigned size = std::min(ptx::size_of(type), kWidestValue);
  const double number = number_of(bits, type);
  const ValueId id = value_in(tags[0]);
  bool is_whole = true;
  for (unsigned byte = 0; byte < size; ++byte) is_whole &= tags[byte] == tag_of(id, byte);
  if (!is_whole) return {mixture(tags, size, number, type), number};
  if (id == 0) return {0, number};
  Value& value = record_.values[id];
  if (value.type == type) return {id, number};
  if (ptx::size_of(value.type) != size) return {mixture(tags, size, number, type), number};
  // Bits are moved as integers, and show what they are only when they are used.
  if (!ptx::is_float(value.type) && ptx::is_float(type)) {
    value.type = type;
    value.number = number;
  }
  return {id, number};
}

// Of bytes that are not exactly one value.
ValueId Calculator::mixture(const Tag* tags, unsigned size, double number, ptx::Type type) const {
  ValueId data = 0;
  ValueId filler = 0;
  for (const Tag tag : std::span(tags, size)) {
    if (tag == 0) continue;
    ValueId& seen = is_filler(tag) ? filler : data;
    if (&seen == &data && data != 0 && data != value_in(tag)) return unknown();
    seen = value_in(tag);
  }
  if (data == 0) return number == 0 || number == record_.values[filler].number ? filler : 0;
  if (record_.values[data].number == number && tags[0] == tag_of(data, 0)) return data;
  return record_.add({number, {data}, 0, line_, Operation::kOther, type});
}

ValueId Calculator::compute(Operation operation, std::span<const Operand> operands, double result,
                            ptx::Type type) const {
  if (std::ranges::all_of(operands, [](Operand operand) { return operand.id == 0; })) return 0;
  if (operands.size() > Value().operands.size()) return unknown();
  if (operation == Operation::kMultiplyAdd && operands.size() == 3) {
    if ((vanishes(operands[0]) || vanishes(operands[1])) && result == operands[2].number)
      return operands[2].id;
    if (vanishes(operands[2]))
      return compute(Operation::kMultiply, operands.first(2), result, type);
  }
  for (size_t side = 0; side < 2 && operands.size() == 2; ++side) {
    const Operand one = operands[side];
    const Operand other = operands[1 - side];
    if (operation == Operation::kAdd && vanishes(one)) return other.id;
    // A zero that is computed from a filler might not be one with another filler, so that step
    // stays.
    const bool is_given = one.id == 0 || is_filler(tag_of(one.id, 0));
    if (operation == Operation::kMultiply && result == 0 && one.number == 0 && is_given)
      return one.id;
    const bool picks = operation == Operation::kMin || operation == Operation::kMax;
    if (picks && std::isinf(one.number) && is_made_up(one) && result == other.number)
      return other.id;
  }
  Value value{.number = result, .line = line_, .operation = operation, .type = type};
  for (size_t i = 0; i < operands.size(); ++i) value.operands[i] = kept(operands[i], type);
  return record_.add(value);
}

ValueId Calculator::kept(Operand operand, ptx::Type type) const {
  return operand.id != 0 ? operand.id
                         : record_.add({.number = operand.number, .line = line_, .type = type});
}

}  // namespace warpschool::provenance
