
#include <algorithm>

#include "grading/patterns.h"
#include "results/say.h"

namespace warpschool::grading {
namespace {

using results::say;

// Fewer values than this fit almost any rule by chance.
constexpr size_t kFewestForARule = 3;
constexpr double kRuleTolerance = 1e-3;
constexpr double kRoundingFactor = 1000;

bool alike(double first, double second) {
  return std::abs(first - second) <= kRuleTolerance * std::max(std::abs(first), std::abs(second));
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
  for (const int shift : {-1, 1}) {
    const auto from = [&](size_t i) { return i + static_cast<size_t>(shift); };
    if (each([&](size_t i) {
          return from(i) >= comparison.buffer.count || alike(got(i), wanted(from(i)));
        })) {
      return Pattern{say<"values.shifted">()};
    }
  }
  if (each([&](size_t i) { return alike(got(i) * wanted(first), got(first) * wanted(i)); })) {
    return Pattern{say<"values.scaled(factor)">(got(first) / wanted(first))};
  }
  if (each([&](size_t i) { return alike(got(i) - wanted(i), got(first) - wanted(first)); })) {
    return Pattern{say<"values.offset(difference)">(got(first) - wanted(first))};
  }
  return std::nullopt;
}

}  // namespace warpschool::grading
