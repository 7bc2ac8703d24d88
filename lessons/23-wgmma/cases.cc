#include "matmul_cases.h"

using namespace warpschool::lesson;

namespace {

// A wgmma leaves no trail of the elements that a result came from, so this is looked for by value.
void compare_warpgroups(Case& c, const Factors<Half>& factors, const std::vector<Half>& product) {
  constexpr size_t kGroupRows = 64;
  if (factors.m <= kGroupRows || factors.n == 0) return;
  bool repeats = true;
  for (size_t col = 0; col < factors.n && repeats; ++col) {
    repeats = product[col] != 0 && product[col] == product[kGroupRows * factors.n + col];
  }
  c.require(!repeats, "row 64 of `c` repeats row 0: both warpgroups multiply the same rows of `a`",
            "A descriptor names the corner of one operand. Where do this warpgroup's rows begin?");
}

}  // namespace

void run_case(Case& c) {
  const Factors<Half> factors(c);
  const auto& [m, n, k, a, b] = factors;
  const auto product = c.output<Half>("c", m * n, {.columns = n});

  if (c.has("stages")) {
    c.call("launch_matmul_staged", a, b, product, m, n, k, c.integer("stages"));
  } else {
    c.call("launch_matmul_hopper", a, b, product, m, n, k);
  }

  if (c.simulated()) compare_warpgroups(c, factors, c.read(product));
  c.expect(product, [&](size_t i) {
    const Expected in_float = factors.product(i);
    return within(in_float.value, in_float.error + rounded<Half>(in_float.value).error);
  });
}
