// What the cases.cc of the lessons on softmax share. Kernels have no use for it.
#pragma once

#include <warpschool/lesson.h>

#include <algorithm>

namespace warpschool::lesson {

struct Summary {
  double max = -HUGE_VAL;
  double sum = 0;  // Zero until it is worked out.
};

inline Summary summarise(const Buffer<float>& x, size_t first, size_t count) {
  Summary row;
  for (size_t i = first; i < first + count; ++i) row.max = std::max(row.max, x[i]);
  for (size_t i = first; i < first + count; ++i) row.sum += std::exp(x[i] - row.max);
  return row;
}

// Elements lie within `spread` of `centre`, but the first `hidden` of each row are minus infinity.
// call(x, out) runs the student's code.
template <class Call>
void check_softmax(Case& c, Call call) {
  const size_t rows = c.integer("rows");
  const size_t cols = c.integer("cols");
  const double centre = c.has("centre") ? c.real("centre") : 0;
  const int spread = c.integer("spread", 1);
  const size_t hidden = c.integer("hidden", 0);
  std::vector<float> values = c.random<float>(rows * cols, centre - spread, centre + spread);
  for (size_t row = 0; row < rows; ++row) {
    std::fill_n(values.data() + row * cols, hidden, -HUGE_VALF);
  }
  const auto x = c.input("x", std::move(values), {.columns = cols});
  const auto out = c.output<float>("out", x.size(), {.columns = cols});

  call(x, out);

  std::vector<Summary> summaries(rows);
  c.expect(out, [&](size_t i) {
    if (std::isinf(x[i])) return exactly(0);
    Summary& row = summaries[i / cols];
    if (row.sum == 0) row = summarise(x, i - i % cols, cols);
    // A fast exponential loses accuracy in step with its argument.
    const double roundings = 32 + std::sqrt(cols) + 4 * (row.max - x[i]);
    return rounded(std::exp(x[i] - row.max) / row.sum, roundings);
  });
}

}  // namespace warpschool::lesson
