#include <algorithm>
#include <set>

#include "grading/patterns.h"
#include "results/say.h"

namespace warpschool::grading {
namespace {

using results::say;

// Fewer values than this fit almost any rule by chance.
constexpr size_t kFewestForARule = 3;
constexpr size_t kFewestForAGuess = 8;  // One among many that are tried.
constexpr double kRuleTolerance = 1e-3;
constexpr double kRoundingFactor = 1000;
constexpr int64_t kFurthestShift = 1024;

bool alike(double first, double second) {
  return std::abs(first - second) <= kRuleTolerance * std::max(std::abs(first), std::abs(second));
}

// Whether each holds the right value of the element that `source` gives for it, where there is one.
// Where values repeat, some of many guesses fit by chance, so only distinct ones count.
bool are_moved(const Comparison& comparison, const std::vector<size_t>& wrong,
               const std::function<size_t(size_t)>& source, size_t fewest = kFewestForAGuess) {
  std::set<double> matches;
  for (const size_t index : wrong) {
    if (source(index) >= comparison.buffer.count) continue;
    const lesson::Expected wanted = comparison.expected(source(index));
    if (wanted.rule != lesson::Expected::Rule::kValue) continue;
    if (!alike(comparison.actual(index), wanted.value)) return false;
    if (wanted.value != 0) matches.insert(wanted.value);
  }
  return matches.size() >= std::max(fewest, wrong.size() / 8);
}

std::optional<Pattern> name_movement(const Comparison& comparison,
                                     const std::vector<size_t>& wrong) {
  const size_t count = comparison.buffer.count;
  if (const size_t columns = comparison.buffer.layout.columns; columns > 1 && count > columns) {
    const size_t rows = count / columns;
    const auto mirrored = [&](size_t i) {
      return i / columns < columns ? i % columns * columns + i / columns : count;
    };
    const auto by_columns = [&](size_t i) { return i % rows * columns + i / rows; };
    if (are_moved(comparison, wrong, mirrored) || are_moved(comparison, wrong, by_columns))
      return Pattern{say<"values.transposed">()};
  }
  for (int64_t distance = 1; distance <= kFurthestShift; ++distance) {
    for (const int64_t shift : {-distance, distance}) {
      if (are_moved(
              comparison, wrong, [&](size_t i) { return i + static_cast<size_t>(shift); },
              distance == 1 ? kFewestForARule : kFewestForAGuess))
        return Pattern{say<"values.shifted(distance, later)">(distance, shift > 0)};
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Pattern> name_value_pattern(const Comparison& comparison,
                                          const std::vector<size_t>& wrong,
                                          const Circumstances& circumstances) {
  const auto each = [&](const std::function<bool(size_t)>& holds) {
    return std::ranges::all_of(wrong, holds);
  };
  const auto got = [&](size_t index) { return comparison.actual(index); };
  const auto wanted = [&](size_t index) { return comparison.expected(index).value; };

  if (each([&](size_t i) { return !std::isfinite(got(i)); })) {
    return Pattern{say<"values.not_finite">()};
  }
  if (each([&](size_t i) {
        return std::abs(got(i) - wanted(i)) < kRoundingFactor * comparison.expected(i).error &&
               std::abs(got(i) - wanted(i)) < 0.01 * std::abs(wanted(i));
      })) {
    return Pattern{say<"values.close">()};
  }
  if (wrong.size() < kFewestForARule) return std::nullopt;

  const size_t first = wrong.front();
  for (const lesson::BufferRequest& other : circumstances.buffers) {
    if (other.initial != nullptr && other.count == comparison.buffer.count &&
        each([&](size_t i) { return got(i) == initial_value(other, i); })) {
      return Pattern{say<"values.copied(buffer)">(other.name)};
    }
  }
  if (each([&](size_t i) { return got(i) == got(first); })) {
    return Pattern{say<"values.constant(value)">(got(first))};
  }
  if (std::optional<Pattern> moved = name_movement(comparison, wrong)) return moved;
  if (wanted(first) != 0 &&
      each([&](size_t i) { return alike(got(i) * wanted(first), got(first) * wanted(i)); })) {
    return Pattern{say<"values.scaled(factor)">(got(first) / wanted(first))};
  }
  if (each([&](size_t i) { return alike(got(i) - wanted(i), got(first) - wanted(first)); })) {
    return Pattern{say<"values.offset(difference)">(got(first) - wanted(first))};
  }
  return std::nullopt;
}

}  // namespace warpschool::grading
