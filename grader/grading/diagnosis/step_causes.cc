// Looks for one change to the recorded steps that makes the results right.
#include <algorithm>
#include <set>

#include "grading/diagnosis/causes.h"
#include "grading/diagnosis/formula.h"
#include "grading/diagnosis/recompute.h"
#include "results/say.h"

namespace warpschool::grading {
namespace {

using provenance::Operation;
using provenance::Value;
using provenance::ValueId;
using results::say;

constexpr size_t kMostSteps = 32;  // The nearest to the store.
constexpr size_t kMostValues = 20'000;
constexpr size_t kMostWitnesses = 4;  // Of the wrong elements, and of the right ones.
constexpr size_t kMostLookedAt = 4096;
constexpr double kTightTolerance = 1e-5;  // Relative. Hardly any change meets it by chance.

// The operands that lead from the stored value to a step. It finds that step for other elements.
using Path = std::vector<size_t>;

struct Change {
  enum Kind { kOriginal, kOrder, kOperation, kOperands };

  Kind kind;
  size_t operand = 0;     // Of the step. The inner step is the one that made it.
  size_t original = 0;    // Among the inner step's operands.
  Operation operation{};  // In place of the step's.
};

size_t operand_count(const Value& value) {
  return static_cast<size_t>(std::ranges::find(value.operands, 0U) - value.operands.begin());
}

std::array<double, 3> operands_of(const Scene& scene, const Value& value) {
  std::array<double, 3> numbers{};
  for (size_t i = 0; i < operand_count(value); ++i)
    numbers[i] = scene.value(value.operands[i]).number;
  return numbers;
}

bool is_arithmetic(const Value& value) {
  return ptx::is_float(value.type) && value.operation != Operation::kConvert &&
         value.operation != Operation::kSelect && outcome_of(value.operation, {});
}

// What the step gives after the change. Nothing if the change does not fit it.
std::optional<double> outcome_after(const Scene& scene, const Value& step, const Change& change) {
  if (!is_arithmetic(step) || change.operand >= operand_count(step)) return std::nullopt;
  std::array<double, 3> operands = operands_of(scene, step);
  if (change.kind == Change::kOperation) return outcome_of(change.operation, operands);
  if (change.kind == Change::kOperands)
    return outcome_of(step.operation, {operands[1], operands[0]});
  const Value& inner = scene.value(step.operands[change.operand]);
  if (!is_arithmetic(inner) || change.original >= operand_count(inner) ||
      scene.value(inner.operands[change.original]).operation == Operation::kConstant) {
    return std::nullopt;
  }
  // The steps that expf compiles to have a negation, and moving it mends any wrong sign.
  if (change.kind == Change::kOrder && inner.operation == Operation::kNegate) return std::nullopt;
  std::array<double, 3> inner_operands = operands_of(scene, inner);
  operands[change.operand] = inner_operands[change.original];
  const std::optional<double> outcome = outcome_of(step.operation, operands);
  if (change.kind == Change::kOriginal || !outcome) return outcome;
  inner_operands[change.original] = *outcome;
  return outcome_of(inner.operation, inner_operands);
}

std::vector<Change> changes_to(const Value& step) {
  using enum Operation;
  std::vector<Change> changes;
  for (const Change::Kind kind : {Change::kOriginal, Change::kOrder}) {
    for (size_t operand = 0; operand < operand_count(step); ++operand) {
      for (size_t original = 0; original < step.operands.size(); ++original)
        changes.push_back({kind, operand, original});
    }
  }
  if (step.operation == kSubtract || step.operation == kDivide)
    changes.push_back({Change::kOperands});
  for (const auto& [one, other] :
       {std::pair(kAdd, kSubtract), std::pair(kMultiply, kDivide), std::pair(kAdd, kMultiply),
        std::pair(kMin, kMax), std::pair(kSquareRoot, kReciprocalRoot)}) {
    if (step.operation == one || step.operation == other)
      changes.push_back({Change::kOperation, 0, 0, step.operation == one ? other : one});
  }
  return changes;
}

// Zero if the element was not computed in that way.
ValueId step_along(const Trail& trail, const Path& path) {
  ValueId id = trail.store->value;
  for (const size_t operand : path) id = trail.scene.value(id).operands[operand];
  return id;
}

bool mends(const Trail& trail, ValueId step, const Change& change) {
  const std::optional<double> number = outcome_after(trail.scene, trail.scene.value(step), change);
  return number && is_right_with(trail, step, *number);
}

// One element may come right by chance. So the change must mend others, and spoil none.
bool holds_elsewhere(const Trail& trail, const Path& path, const Change& change) {
  const Scene& scene = trail.scene;
  const Value& step = scene.value(step_along(trail, path));
  const size_t count = scene.comparison.buffer.count;
  std::map<ElementState, size_t> witnesses;
  for (size_t distance = 1; distance < std::min(count, kMostLookedAt); ++distance) {
    const size_t index = (trail.index + distance) % count;
    const lesson::Expected wanted = scene.comparison.expected(index);
    size_t& seen = witnesses[scene.comparison.state(index, wanted)];
    if (seen == kMostWitnesses || wanted.rule != lesson::Expected::Rule::kValue ||
        !std::isfinite(wanted.value) || scene.last_store(index) == nullptr) {
      continue;
    }
    const Trail other(scene, index, {});
    const ValueId its_step = step_along(other, path);
    const Value& twin = scene.value(its_step);
    if (twin.operation != step.operation || twin.line != step.line) return false;
    if (outcome_after(scene, twin, change) && !mends(other, its_step, change)) return false;
    ++seen;
    if (witnesses[ElementState::kWrong] + witnesses[ElementState::kRight] == 2 * kMostWitnesses)
      break;
  }
  return witnesses[ElementState::kWrong] > 0 ||
         trail.wanted.error < kTightTolerance * std::abs(trail.wanted.value);
}

Cause cause_of(const Trail& trail, ValueId id, const Change& change) {
  const Scene& scene = trail.scene;
  const Value& step = scene.value(id);
  const ValueId inner = step.operands[change.operand];
  Cause cause{.line = step.line.number, .formula = trail.store->value};
  if (change.kind == Change::kOriginal) {
    cause.name = say<"cause.changed_value">();
    cause.evidence = say<"evidence.changed_value(line, changed, original)">(
        line_name(step.line), term_of(scene, inner),
        term_of(scene, scene.value(inner).operands[change.original]));
  } else if (change.kind == Change::kOrder) {
    cause.name = say<"cause.order">();
    cause.evidence =
        say<"evidence.order(first, second)">(step_at(scene, inner), step_at(scene, id));
  } else {
    cause.name = say<"cause.operation">();
    cause.evidence = say<"evidence.operation(step, swapped)">(step_at(scene, id),
                                                              change.kind == Change::kOperands);
  }
  return cause;
}

}  // namespace

void add_step_causes(const Trail& trail, std::vector<Cause>& causes) {
  if (trail.ancestry.size() > kMostValues) return;
  std::vector<Path> paths = {{}};
  std::set<ValueId> seen;
  for (size_t next = 0; next < std::min(paths.size(), kMostSteps); ++next) {
    const Path path = paths[next];
    const ValueId id = step_along(trail, path);
    const Value& step = trail.scene.value(id);
    for (const Change& change : changes_to(step)) {
      if (mends(trail, id, change) && holds_elsewhere(trail, path, change))
        return causes.push_back(cause_of(trail, id, change));
    }
    for (size_t operand = 0; operand < operand_count(step); ++operand) {
      const ValueId inner = step.operands[operand];
      if (operand_count(trail.scene.value(inner)) == 0 || !seen.insert(inner).second) continue;
      paths.push_back(path);
      paths.back().push_back(operand);
    }
  }
}

}  // namespace warpschool::grading
