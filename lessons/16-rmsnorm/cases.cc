#include <warpschool/lesson.h>

using namespace warpschool::lesson;

namespace {

double scale_of(const Buffer<Half>& x, size_t first, size_t count, float eps) {
  double squares = 0;
  for (size_t i = first; i < first + count; ++i) squares += x[i] * x[i];
  return 1 / std::sqrt(squares / static_cast<double>(count) + eps);
}

}  // namespace

// Elements are at most `size`. With `spike`, row r has that value in column r: a half is too coarse
// to show one ordinary element missing from a long sum, but it shows this one.
void run_case(Case& c) {
  const size_t rows = c.integer("rows");
  const size_t cols = c.integer("cols");
  const double size = c.has("size") ? c.real("size") : 1;
  const auto eps = static_cast<float>(c.has("eps") ? c.real("eps") : 1e-5);
  std::vector<Half> values = c.random<Half>(rows * cols, -size, size);
  if (c.has("spike")) {
    for (size_t row = 0; row < rows; ++row) values[row * cols + row] = Half(c.real("spike"));
  }
  const auto x = c.input("x", std::move(values), {.columns = cols});
  const auto weight = c.input("weight", c.random<Half>(cols, 0.5, 2));
  const auto out = c.output<Half>("out", x.size(), {.columns = cols});

  c.call("launch_rmsnorm", x, weight, out, rows, cols, eps);

  std::vector<double> scales(rows);
  c.expect(out, [&](size_t i) {
    double& scale = scales[i / cols];
    if (scale == 0) scale = scale_of(x, i - i % cols, cols, eps);
    return rounded<Half>(x[i] * scale * weight[i % cols], 2);
  });
}
