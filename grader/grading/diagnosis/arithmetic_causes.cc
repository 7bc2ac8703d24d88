// What goes wrong between the loads and the store.
#include <algorithm>
#include <set>

#include "execution/sessions/missing_other.h"
#include "grading/diagnosis/causes.h"
#include "grading/diagnosis/formula.h"
#include "grading/diagnosis/recompute.h"
#include "results/say.h"

namespace warpschool::grading {
namespace {

using provenance::Operation;
using provenance::Value;
using provenance::ValueId;
using results::Phrase;
using results::say;

bool is_narrow(const Value& value) {
  return value.type == ptx::Type::f16 || value.type == ptx::Type::bf16;
}

// Whether the value is computed, and `holds` for each operand.
template <typename Test>
bool all_operands(const Scene& scene, const Value& value, Test holds) {
  return value.operands[0] != 0 && std::ranges::all_of(value.operands, [&](ValueId operand) {
           return operand == 0 || holds(scene.value(operand).number);
         });
}

template <typename Test>
ValueId first_where(const Scene& scene, const std::vector<ValueId>& values, Test holds) {
  const auto found =
      std::ranges::find_if(values, [&](ValueId id) { return holds(scene.value(id)); });
  return found == values.end() ? 0 : *found;
}

// The value and those whose numbers went into it: not the loser of a maximum, nor a condition.
std::set<ValueId> contributors(const Scene& scene, ValueId root) {
  std::set<ValueId> found = {root};
  for (auto id = found.rbegin(); id != found.rend(); ++id) {
    const Value& value = scene.value(*id);
    const bool picks = value.operation == Operation::kMin || value.operation == Operation::kMax ||
                       value.operation == Operation::kSelect;
    for (const ValueId operand : value.operands) {
      if (operand == 0 || !scene.value(operand).has_filler) continue;
      if (!picks || scene.value(operand).number == value.number) found.insert(operand);
    }
  }
  return found;
}

// Two of these stand for the infinities, and pass for numbers.
bool no_filler_mends(const Trail& trail) {
  const auto fails = [&](double other) { return is_right_recomputed(trail, other) == false; };
  return std::ranges::all_of(std::array{0.0, 1.0, -1e200, 1e200}, fails);
}

bool is_in_place_of_other(const Value& value) {
  using enum ptx::Type;
  return value.operation == Operation::kFiller &&
         std::ranges::any_of(
             std::array{u8, u16, u32, u64, f16, bf16, f32, f64}, [&](ptx::Type type) {
               const uint64_t bits = sessions::kInPlaceOfOther >> (64 - 8 * ptx::size_of(type));
               return value.number == provenance::number_of(bits, type);
             });
}

void add_filler(const Trail& trail, std::vector<Cause>& causes) {
  for (const ValueId id : contributors(trail.scene, trail.store->value)) {
    const Value& value = trail.scene.value(id);
    if (value.operation != Operation::kFiller) continue;
    if (id == trail.store->value) {
      causes.push_back({say<"cause.filler_stored">(),
                        say<"evidence.filler_stored(line)">(line_name(value.line)),
                        value.line.number});
      return;
    }
    if (no_filler_mends(trail)) return;
    causes.push_back({say<"cause.filler(value)">(value.number),
                      say<"evidence.filler(value, line)">(value.number, line_name(value.line)),
                      value.line.number});
    return;
  }
}

void add_rounding(const Trail& trail, std::vector<Cause>& causes) {
  if (is_right_recomputed(trail) != true) return;
  const ValueId root = trail.store->value;
  // Done again, a conversion keeps the sign of its operand. That mends more than a rounding.
  const ValueId wrapped = first_where(trail.scene, trail.ancestry, [&](const Value& value) {
    return value.operation == Operation::kConvert && value.number > 0 &&
           all_operands(trail.scene, value, [](double operand) { return operand < 0; });
  });
  if (wrapped != 0) {
    const Value& value = trail.scene.value(wrapped);
    const double integer = trail.scene.value(value.operands[0]).number;
    causes.push_back({say<"cause.unsigned">(),
                      say<"evidence.unsigned(line, integer, result)">(line_name(value.line),
                                                                      integer, value.number),
                      value.line.number, true, root, true});
    return;
  }
  const std::vector<ValueId> steps(trail.ancestry.begin(), trail.ancestry.end() - 1);
  const ValueId narrow = first_where(trail.scene, steps, [](const Value& value) {
    return is_narrow(value) && value.operands[0] != 0;
  });
  if (narrow == 0) {
    causes.push_back({say<"cause.rounding">(), say<"evidence.precise">(), 0, true, root, true});
    return;
  }
  const provenance::Line line = trail.scene.value(narrow).line;
  causes.push_back({say<"cause.rounded_early">(), say<"evidence.rounded(line)">(line_name(line)),
                    line.number, true, root, true});
}

}  // namespace

Phrase step_at(const Scene& scene, ValueId id) {
  const Value& value = scene.value(id);
  return say<"evidence.step(line, step, result)">(line_name(value.line), step_of(scene, id),
                                                  value.number);
}

void add_missing_other(const Trail& trail, std::vector<Cause>& causes) {
  for (const ValueId id : contributors(trail.scene, trail.store->value)) {
    const Value& value = trail.scene.value(id);
    if (!is_in_place_of_other(value)) continue;
    if (id != trail.store->value && no_filler_mends(trail)) return;
    causes.push_back({say<"cause.no_other">(),
                      say<"evidence.no_other(line)">(line_name(value.line)), value.line.number,
                      false});
    return;
  }
}

void add_range_causes(const Trail& trail, std::vector<Cause>& causes) {
  const Scene& scene = trail.scene;
  const auto is_finite = [](double number) { return std::isfinite(number); };
  const ValueId origin = first_where(scene, trail.ancestry, [&](const Value& value) {
    if (std::isinf(value.number)) return all_operands(scene, value, is_finite);
    return std::isnan(value.number) && std::isnan(trail.actual) &&
           all_operands(scene, value, [](double number) { return !std::isnan(number); });
  });
  if (origin == 0 || !std::isfinite(trail.wanted.value)) return;
  // Right code has infinities too, as 1 / (1 + exp(100)) does.
  if (std::isfinite(trail.actual) && is_right_recomputed(trail) != true) return;
  const auto add = [&](Phrase name, Phrase evidence, ValueId at) {
    causes.push_back(
        {std::move(name), std::move(evidence), scene.value(at).line.number, false, at});
  };
  const Value& value = scene.value(origin);
  const auto is_not_zero = [](double number) { return number != 0 && std::isfinite(number); };
  const bool has_zero = !all_operands(scene, value, [](double number) { return number != 0; });
  const bool divides = value.operation == Operation::kDivide ||
                       value.operation == Operation::kReciprocal ||
                       value.operation == Operation::kReciprocalRoot;
  if (!has_zero || !divides) {
    add(std::isnan(value.number) ? say<"cause.not_a_number">()
                                 : say<"cause.overflow(narrow)">(is_narrow(value)),
        step_at(scene, origin), origin);
    return;
  }
  const ValueId vanished =
      first_where(scene, scene.tracker.record().ancestry({&origin, 1}), [&](const Value& each) {
        const bool shrinks = each.operation == Operation::kExp2 ||
                             each.operation == Operation::kMultiply ||
                             each.operation == Operation::kConvert;
        return shrinks && each.number == 0 && !each.has_filler &&
               all_operands(scene, each, is_not_zero);
      });
  if (vanished == 0) return add(say<"cause.by_zero">(), step_at(scene, origin), origin);
  add(say<"cause.underflow">(),
      say<"evidence.then(first, second)">(step_at(scene, vanished), step_at(scene, origin)),
      vanished);
}

void add_arithmetic_causes(const Trail& trail, std::vector<Cause>& causes) {
  if (!trail.missing.empty() || trail.wanted.rule != lesson::Expected::Rule::kValue) return;
  add_filler(trail, causes);
  add_rounding(trail, causes);
  if (!trail.is_comparable || trail.sources.size() != trail.needs.size()) return;
  add_step_causes(trail, causes);
  add_factor_causes(trail, causes);
  std::set<int> lines;
  for (const ValueId id : trail.ancestry) {
    if (trail.scene.value(id).operands[0] != 0) lines.insert(trail.scene.value(id).line.number);
  }
  causes.push_back({say<"cause.arithmetic">(),
                    lines.empty() ? Phrase() : say<"evidence.lines(lines)">(lines_name(lines)),
                    lines.size() == 1 ? *lines.begin() : 0, true, trail.store->value});
}

}  // namespace warpschool::grading
