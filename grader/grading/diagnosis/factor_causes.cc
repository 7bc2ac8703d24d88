// A row whose elements are all wrong by one factor, as a wrong sum or norm leaves it.
#include <algorithm>

#include "grading/diagnosis/causes.h"
#include "results/say.h"

namespace warpschool::grading {
namespace {

using provenance::Operation;
using provenance::Value;
using provenance::ValueId;
using results::say;

constexpr size_t kMostFactors = 8;

struct Factor {
  ValueId id = 0;
  bool divides = false;
  provenance::Line used_on;
};

// What the last steps before an element's store multiply and divide, the latest first.
std::vector<Factor> factors_of(const Scene& scene, size_t index) {
  const provenance::Store* const store = scene.last_store(index);
  if (store == nullptr) return {};
  std::vector<Factor> factors = {{store->value}};
  for (size_t next = 0; next < factors.size() && factors.size() < kMostFactors; ++next) {
    const Factor factor = factors[next];
    const Value& value = scene.value(factor.id);
    const bool divides = value.operation == Operation::kDivide;
    if (value.operation == Operation::kConvert) {
      factors.push_back({value.operands[0], factor.divides, factor.used_on});
    } else if (divides || value.operation == Operation::kMultiply) {
      factors.push_back({value.operands[0], factor.divides, value.line});
      factors.push_back({value.operands[1], factor.divides != divides, value.line});
    }
  }
  return factors;
}

struct RowFactor {
  Factor factor;
  double right = 0;
};

// The only factor that the row's elements share, if another number there makes them all right.
std::optional<RowFactor> wrong_factor(const Scene& scene, size_t row) {
  const Comparison& comparison = scene.comparison;
  const size_t columns = comparison.buffer.layout.columns;
  std::vector<size_t> elements;  // Zero is right with any factor.
  for (size_t index = row * columns; index < (row + 1) * columns; ++index) {
    const lesson::Expected wanted = comparison.expected(index);
    if (wanted.rule == lesson::Expected::Rule::kValue && std::abs(wanted.value) > wanted.error)
      elements.push_back(index);
  }
  if (elements.size() < 2) return std::nullopt;
  const double ratio = comparison.expected(elements[0]).value / comparison.actual(elements[0]);
  // Twice the tolerance, because the ratio has an error too.
  const bool fits = std::ranges::all_of(elements, [&](size_t index) {
    const lesson::Expected wanted = comparison.expected(index);
    return comparison.state(index, wanted) == ElementState::kWrong &&
           std::abs(comparison.actual(index) * ratio - wanted.value) <= 2 * wanted.error;
  });
  if (!fits) return std::nullopt;

  std::vector<Factor> shared = factors_of(scene, elements.front());
  const std::vector<Factor> others = factors_of(scene, elements.back());
  std::erase_if(shared, [&](const Factor& factor) {
    return std::ranges::none_of(others, [&](const Factor& other) {
      return scene.value(other.id).number == scene.value(factor.id).number;
    });
  });
  if (shared.size() != 1 || shared[0].used_on.number == 0) return std::nullopt;
  const double number = scene.value(shared[0].id).number;
  return RowFactor{shared[0], shared[0].divides ? number / ratio : number * ratio};
}

}  // namespace

void add_factor_causes(const Trail& trail, std::vector<Cause>& causes) {
  const Scene& scene = trail.scene;
  const size_t columns = scene.comparison.buffer.layout.columns;
  if (columns < 2) return;
  const size_t rows = scene.comparison.buffer.count / columns;
  const size_t row = trail.index / columns;
  const std::optional<RowFactor> wrong = row < rows ? wrong_factor(scene, row) : std::nullopt;
  if (!wrong) return;
  const Value& factor = scene.value(wrong->factor.id);
  if (factor.operands[0] != 0) {
    return causes.push_back({say<"cause.row_factor">(),
                             say<"evidence.row_factor(factor, line, right)">(
                                 factor.number, line_name(factor.line), wrong->right),
                             factor.line.number, true, trail.store->value});
  }
  // A constant may be meant. It is not if two rows need different numbers in its place.
  constexpr double kDifferent = 0.01;
  for (size_t other_row = 0; other_row < std::min<size_t>(rows, 8); ++other_row) {
    const std::optional<RowFactor> other = wrong_factor(scene, other_row);
    if (factor.operation != Operation::kConstant || !other ||
        scene.value(other->factor.id).number != factor.number ||
        std::abs(other->right / wrong->right - 1) < kDifferent) {
      continue;
    }
    const provenance::Line line = wrong->factor.used_on;
    return causes.push_back(
        {say<"cause.fixed_factor">(),
         say<"evidence.fixed_factor(line, factor, row, right, other_row, other_right)">(
             line_name(line), factor.number, row, wrong->right, other_row, other->right),
         line.number, true, trail.store->value});
  }
}

}  // namespace warpschool::grading
