#include <warpschool/lesson.h>

using namespace warpschool::lesson;

void run_case(Case& c) {
  const int n = c.integer("n");
  const auto x = c.input("x", c.random<float>(n));
  const auto out = c.output<float>("out", n);

  c.call("launch_square", x, out, n);

  c.expect(out, [&](size_t i) { return rounded(x[i] * x[i]); });
}
