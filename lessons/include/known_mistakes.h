// For a cases.cc: names a mistake by its result. Kernels have no use for it.
//
//   KnownMistakes mistakes(c, out, right);
//   mistakes.test(rounded_down, "each mean is rounded down", "Round to the nearest.");
//   c.expect(out, right);
#pragma once

#include <warpschool/lesson.h>

namespace warpschool::lesson {

template <class T>
class KnownMistakes {
 public:
  using Formula = std::function<Expected(size_t)>;

  // Make it after the call that fills `buffer`. It does nothing with a large buffer, or on a GPU.
  KnownMistakes(Case& c, const Buffer<T>& buffer, Formula right)
      : case_(c), right_(std::move(right)) {
    if (c.simulated() && !c.explaining() && buffer.size() <= kMostElements)
      values_ = c.read(buffer);
  }

  // Fails the case with these words if every element is what `mistaken` gives, and too many of them
  // are wrong for that to be chance. An element for which it gives `anything()` takes no part. Only
  // the first mistake that fits is named.
  void test(const Formula& mistaken, const std::string& message, const std::string& nudge) {
    int wrong = 0;
    for (size_t i = 0; i < values_.size(); ++i) {
      const Expected played = mistaken(i);
      if (played.rule != Expected::Rule::kValue) continue;
      if (!fits(i, played)) return;
      if (wrong < kFewestWrong) wrong += !fits(i, right_(i));
    }
    if (!case_.require(wrong < kFewestWrong, message, nudge)) values_.clear();
  }

  // Whether any mistake could still be named. Ask first where the formulas take long.
  bool may_name_one() const {
    for (size_t i = 0; i < values_.size(); ++i) {
      if (!fits(i, right_(i))) return true;
    }
    return false;
  }

 private:
  static constexpr size_t kMostElements = 50000;
  static constexpr int kFewestWrong = 3;

  bool fits(size_t index, const Expected& expected) const {
    const auto value = static_cast<double>(values_[index]);
    if (expected.rule != Expected::Rule::kValue) return true;
    // Even the error has overflowed, and the order of the steps decides between NaN and infinity.
    if (!std::isfinite(expected.error)) return !std::isfinite(value);
    if (std::isnan(expected.value)) return std::isnan(value);
    return value == expected.value || std::abs(value - expected.value) <= expected.error;
  }

  Case& case_;
  Formula right_;
  std::vector<T> values_;
};

}  // namespace warpschool::lesson
