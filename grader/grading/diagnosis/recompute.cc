#include "grading/diagnosis/recompute.h"

#include <algorithm>
#include <cmath>

namespace warpschool::grading {

using provenance::Operation;
using provenance::ValueId;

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

namespace {

// The steps from `first` on are done again if `is_precise`, and else only where an operand has
// changed. `replacement` may give a value another number.
template <typename Replacement>
std::optional<bool> is_right_redone(const Trail& trail, size_t first, bool is_precise,
                                    Replacement replacement) {
  std::vector<double> numbers;
  numbers.reserve(trail.ancestry.size() - first);
  for (const ValueId id : std::span(trail.ancestry).subspan(first)) {
    const provenance::Value& value = trail.scene.value(id);
    std::array<double, 3> operands{};
    bool has_changed = false;
    for (size_t i = 0; i < operands.size() && value.operands[i] != 0; ++i) {
      const double recorded = trail.scene.value(value.operands[i]).number;
      const size_t position = trail.position_of(value.operands[i]);
      operands[i] = position < first ? recorded : numbers[position - first];
      has_changed |= operands[i] != recorded;
    }
    const bool is_redone = has_changed || (is_precise && value.operands[0] != 0);
    const bool is_real = ptx::is_float(value.type) || value.operation == Operation::kSelect;
    const auto outcome =
        is_redone && is_real ? outcome_of(value.operation, operands) : std::nullopt;
    if (has_changed && !outcome && value.type != ptx::Type::pred) return std::nullopt;
    numbers.push_back(replacement(id).value_or(outcome.value_or(value.number)));
  }
  return std::abs(numbers.back() - trail.wanted.value) <= trail.wanted.error;
}

}  // namespace

std::optional<bool> is_right_recomputed(const Trail& trail, std::optional<double> filler) {
  return is_right_redone(trail, 0, !filler, [&](ValueId id) {
    return trail.scene.value(id).operation == Operation::kFiller ? filler : std::nullopt;
  });
}

bool is_right_with(const Trail& trail, ValueId changed, double number) {
  const auto replacement = [&](ValueId id) {
    return id == changed ? std::optional(number) : std::nullopt;
  };
  return is_right_redone(trail, trail.position_of(changed), false, replacement) == true;
}

}  // namespace warpschool::grading
