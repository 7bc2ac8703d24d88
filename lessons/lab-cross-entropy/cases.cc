#include <algorithm>

#include "known_mistakes.h"

using namespace warpschool::lesson;

namespace {

constexpr int kIgnored = -1;

// The logarithm of the sum of a row's exponentials.
double log_sum_exp(const Buffer<float>& logits, size_t row, size_t cols) {
  double max = -HUGE_VAL;
  double sum = 0;
  for (size_t col = 0; col < cols; ++col) max = std::max(max, logits[row * cols + col]);
  for (size_t col = 0; col < cols; ++col) sum += std::exp(logits[row * cols + col] - max);
  return max + std::log(sum);
}

}  // namespace

// Logits lie within `spread` of `centre`, but the first `masked` of each row are minus infinity.
// With `ignored`, every second row has no target. With `unlikely`, a target's logit is that much
// lower. The first row's target is its last column.
void run_case(Case& c) {
  const size_t rows = c.integer("rows");
  const size_t cols = c.integer("cols");
  const double centre = c.has("centre") ? c.real("centre") : 0;
  const int spread = c.integer("spread", 2);
  const int masked = c.integer("masked", 0);
  std::vector<float> values = c.random<float>(rows * cols, centre - spread, centre + spread);
  std::vector<int> chosen = c.random<int>(rows, masked, static_cast<double>(cols));
  for (size_t row = 0; row < rows; ++row) {
    if (row == 0) chosen[row] = static_cast<int>(cols) - 1;
    std::fill_n(&values[row * cols], masked, -HUGE_VALF);
    values[row * cols + chosen[row]] -= static_cast<float>(c.integer("unlikely", 0));
    if (c.has("ignored") && row % 2 == 0) chosen[row] = kIgnored;
  }
  const auto logits = c.input("logits", std::move(values), {.columns = cols});
  const auto targets = c.input("targets", chosen);
  const auto losses = c.output<float>("losses", rows);
  const auto gradient = c.output<float>("gradient", logits.size(), {.columns = cols});

  c.call("launch_cross_entropy", logits, targets, losses, gradient, rows, cols);

  // Code may round the log-sum-exp to a float, and a fast exponential loses accuracy in step with
  // its argument. Both errors grow with the size of the logits.
  const double roundings = 32 + std::sqrt(cols) + 2 * std::abs(centre) + 8 * spread;
  const auto right_loss = [&](size_t row) {
    if (chosen[row] == kIgnored) return exactly(0);
    const double loss = log_sum_exp(logits, row, cols) - logits[row * cols + chosen[row]];
    return rounded(loss, 1, roundings + 4 * loss);
  };
  KnownMistakes mistakes(c, losses, right_loss);
  mistakes.test([](size_t) { return exactly(NAN); }, "every loss is NaN",
                "Infinity minus infinity is NaN. What is the maximum of a thread that has no "
                "logits, or only -INFINITY, and what does your code subtract it from?");
  if (c.has("unlikely")) {
    mistakes.test(
        [&](size_t row) { return exactly(chosen[row] == kIgnored ? 0 : HUGE_VAL); },
        "the loss is infinite when the target is very unlikely",
        "Its probability is 0 in a float. Can you get the loss from the target's logit, the "
        "maximum and the sum, with no exponential of that logit?");
  }
  c.expect(losses, right_loss);

  std::vector<double> normalisers(rows, NAN);
  c.expect(gradient, [&](size_t i) {
    const size_t row = i / cols;
    if (chosen[row] == kIgnored || std::isinf(logits[i])) return exactly(0);
    if (std::isnan(normalisers[row])) normalisers[row] = log_sum_exp(logits, row, cols);
    const double probability = std::exp(logits[i] - normalisers[row]);
    if (static_cast<int>(i % cols) != chosen[row]) return rounded(probability, roundings);
    return rounded(probability - 1, 1, roundings * probability + 2);
  });
}
