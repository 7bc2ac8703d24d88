#include <warpschool/lesson.h>

using namespace warpschool::lesson;

// Elements have either sign, and lie between `size` and half of it. None is near zero, so one that
// is lost is far outside the tolerance, which allows for additions in any order.
void run_case(Case& c) {
  const int n = c.integer("n");
  const double size = c.has("size") ? c.real("size") : 1;
  std::vector<float> values = c.random<float>(n, -0.5, 0.5);
  for (float& value : values)
    value = static_cast<float>(size * (value + std::copysign(0.5, value)));
  const auto x = c.input("x", std::move(values));
  const auto out = c.output<float>("out", 1);

  c.call("launch_sum", x, out, n);

  c.expect(out, [&](size_t) {
    double total = 0;
    for (size_t i = 0; i < x.size(); ++i) total += x[i];
    return rounded(total, 4, size * n);
  });
}
