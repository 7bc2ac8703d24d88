#include <algorithm>

#include "matmul_cases.h"

using namespace warpschool::lesson;

void run_case(Case& c) {
  const Factors<Half> factors(c);
  const auto& [m, n, k, a, b] = factors;
  const bool fused = c.integer("bias") != 0;
  const auto bias = c.input("bias", c.random<Half>(n, -4, 4));
  const auto product = c.output<Half>("c", m * n, {.columns = n});

  const Buffer<Half> bias_or_null = fused ? bias : Buffer<Half>(0, 0, nullptr);
  if (c.has("tile")) {
    c.call("launch_matmul_tiled", a, b, bias_or_null, product, m, n, k, c.integer("tile"));
  } else {
    c.call("launch_matmul_half", a, b, bias_or_null, product, m, n, k);
  }

  c.expect(product, [&](size_t i) {
    const Expected in_float = factors.product(i);
    const double sum = fused ? std::max(in_float.value + bias[i % factors.n], 0.0) : in_float.value;
    return within(sum, in_float.error + rounded<Half>(sum).error);
  });
}
