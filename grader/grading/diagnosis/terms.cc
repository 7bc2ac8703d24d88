#include "grading/diagnosis/terms.h"

#include <bit>

namespace warpschool::grading {
namespace {

using provenance::Operation;
using provenance::ValueId;

uint64_t mixed(uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 + 0x9E3779B97F4A7C15;
  return (bits ^ bits >> 27) * 0x94D049BB133111EB;
}

// For each of the ancestry, a hash that is equal for values computed alike from the same inputs.
std::vector<uint64_t> fingerprints(const Trail& trail) {
  std::vector<uint64_t> prints;
  prints.reserve(trail.ancestry.size());
  for (const ValueId id : trail.ancestry) {
    const provenance::Value& value = trail.scene.value(id);
    uint64_t print = value.operation == Operation::kInput
                         ? trail.scene.tracker.record().loads[value.load].address
                         : std::bit_cast<uint64_t>(value.number);
    for (const ValueId operand : value.operands)
      print += operand == 0 ? 0 : prints[trail.position_of(operand)];
    prints.push_back(mixed(print));
  }
  return prints;
}

}  // namespace

std::vector<Term> terms_of(const Trail& trail) {
  const std::vector<uint64_t> prints = fingerprints(trail);
  std::vector<double> times(trail.ancestry.size());
  times.back() = 1;
  std::map<uint64_t, size_t> places;
  std::vector<Term> terms;
  for (size_t at = times.size(); at-- > 0;) {
    if (times[at] == 0) continue;
    const provenance::Value& value = trail.scene.value(trail.ancestry[at]);
    const auto [first, second, third] = value.operands;
    const auto number = [&](ValueId id) { return trail.scene.value(id).number; };
    const auto descend = [&](ValueId id) { times[trail.position_of(id)] += times[at]; };
    const auto add = [&](std::vector<ValueId> factors) {
      uint64_t print = 0;
      double product = 1;
      for (const ValueId factor : factors) {
        print += prints[trail.position_of(factor)];
        product *= number(factor);
      }
      const auto [entry, is_new] = places.try_emplace(print, terms.size());
      if (is_new) terms.push_back({product, 0, std::move(factors), value.line.number});
      terms[entry->second].times += times[at];
    };
    switch (value.operation) {
      case Operation::kAdd:
        descend(first);
        descend(second);
        break;
      case Operation::kMultiplyAdd:
        descend(third);
        [[fallthrough]];
      case Operation::kMultiply:
        add({value.operands[0], value.operands[1]});
        break;
      case Operation::kMin:
      case Operation::kMax:
        descend(number(first) == value.number ? first : second);
        break;
      case Operation::kConvert:
      case Operation::kSelect:
        descend(first);
        break;
      default:
        if (value.number != 0) add({trail.ancestry[at]});
    }
  }
  return terms;
}

}  // namespace warpschool::grading
