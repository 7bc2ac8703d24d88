#include "grading/diagnosis/recompute.h"

#include <algorithm>
#include <cmath>

namespace warpschool::grading {
namespace {

using provenance::Operation;

std::optional<double> outcome_of(Operation operation, const std::array<double, 3>& operands) {
  const auto [first, second, third] = operands;
  switch (operation) {
    case Operation::kAdd:
      return first + second;
    case Operation::kSubtract:
      return first - second;
    case Operation::kMultiply:
      return first * second;
    case Operation::kMultiplyAdd:
      return first * second + third;
    case Operation::kDivide:
      return first / second;
    case Operation::kReciprocal:
      return 1 / first;
    case Operation::kSquareRoot:
      return std::sqrt(first);
    case Operation::kReciprocalRoot:
      return 1 / std::sqrt(first);
    case Operation::kExp2:
      return std::exp2(first);
    case Operation::kMin:
      return std::fmin(first, second);
    case Operation::kMax:
      return std::fmax(first, second);
    case Operation::kNegate:
      return -first;
    case Operation::kAbsolute:
      return std::abs(first);
    case Operation::kConvert:
    case Operation::kSelect:
      return first;
    default:
      return std::nullopt;
  }
}

}  // namespace

std::optional<bool> is_right_recomputed(const Trail& trail, std::optional<double> filler) {
  std::vector<double> numbers;
  numbers.reserve(trail.ancestry.size());
  for (const provenance::ValueId id : trail.ancestry) {
    const provenance::Value& value = trail.scene.value(id);
    std::array<double, 3> operands{};
    bool has_changed = false;
    for (size_t i = 0; i < operands.size() && value.operands[i] != 0; ++i) {
      operands[i] = numbers[trail.position_of(value.operands[i])];
      has_changed |= operands[i] != trail.scene.value(value.operands[i]).number;
    }
    const bool is_redone = has_changed || (!filler && value.operands[0] != 0);
    const bool is_real = ptx::is_float(value.type) || value.operation == Operation::kSelect;
    const auto outcome =
        is_redone && is_real ? outcome_of(value.operation, operands) : std::nullopt;
    if (has_changed && !outcome && value.type != ptx::Type::pred) return std::nullopt;
    numbers.push_back(value.operation == Operation::kFiller ? filler.value_or(value.number)
                                                            : outcome.value_or(value.number));
  }
  return std::abs(numbers.back() - trail.wanted.value) <= trail.wanted.error;
}

}  // namespace warpschool::grading
