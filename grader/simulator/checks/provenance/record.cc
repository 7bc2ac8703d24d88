#include "simulator/checks/provenance/record.h"

#include <algorithm>
#include <bit>

#include "simulator/machine/isa/float_format.h"

namespace warpschool::provenance {
namespace {

constexpr size_t kMostValues = 2'000'000;

}  // namespace

ValueId Record::add(Value value) {
  for (const ValueId operand : value.operands)
    value.has_filler |= operand != 0 && values[operand].has_filler;
  values.push_back(value);
  is_complete &= values.size() < kMostValues;
  return static_cast<ValueId>(values.size() - 1);
}

std::vector<ValueId> Record::ancestry(std::span<const ValueId> roots) const {
  std::vector<bool> seen(values.size());
  seen[0] = true;
  std::vector<ValueId> found;
  const auto visit = [&](ValueId id) {
    if (!seen[id]) found.push_back(id);
    seen[id] = true;
  };
  std::ranges::for_each(roots, visit);
  size_t next = 0;
  while (next < found.size()) std::ranges::for_each(values[found[next++]].operands, visit);
  std::ranges::sort(found);
  return found;
}

double number_of(uint64_t bits, ptx::Type type) {
  if (type == ptx::Type::f32 || type == ptx::Type::tf32)
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  if (type == ptx::Type::f16) return machine::isa::half_to_float(static_cast<uint16_t>(bits));
  if (ptx::is_float(type)) return machine::isa::decode(machine::isa::format_of(type), bits);
  const unsigned spare = 64 - 8 * std::min(ptx::size_of(type), 8U);
  return ptx::is_signed(type) ? static_cast<double>(static_cast<int64_t>(bits << spare) >> spare)
                              : static_cast<double>(bits << spare >> spare);
}

}  // namespace warpschool::provenance
