#include "matmul_cases.h"

using namespace warpschool::lesson;

void run_case(Case& c) {
  const Factors<float> factors(c);
  const auto& [m, n, k, a, b] = factors;
  const auto product = c.output<float>("c", m * n, {.columns = n});

  c.call("launch_matmul", a, b, product, m, n, k);

  factors.name_tf32(c, product);
  c.expect(product, [&](size_t i) { return factors.product(i); });
}
