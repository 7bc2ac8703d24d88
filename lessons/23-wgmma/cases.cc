#include "known_mistakes.h"
#include "matmul_cases.h"

using namespace warpschool::lesson;

namespace {

// As in kernel.cu.
constexpr size_t kGroupRows = 64;
constexpr size_t kDepth = 64;
constexpr size_t kWgmmaDepth = 16;

enum class Depth { kNowhere, kRow, kColumn };

Expected as_half(const Expected& in_float) {
  return within(in_float.value, in_float.error + rounded<Half>(in_float.value).error);
}

// A wgmma leaves no trail of the elements that a result came from, so mistakes are looked for by
// value.
void name_mistakes(Case& c, const Factors<Half>& factors, const Buffer<Half>& product) {
  const size_t n = factors.n;
  const size_t k = factors.k;
  KnownMistakes mistakes(c, product, [&](size_t i) { return as_half(factors.product(i)); });
  mistakes.test(
      [&](size_t i) { return i / n == kGroupRows ? as_half(factors.product(i % n)) : anything(); },
      "row 64 of `c` repeats row 0: both warpgroups multiply the same rows of `a`",
      "A descriptor names the corner of one operand. Where do this warpgroup's rows begin?");

  // The first few elements of row 0, with `depth` in these places in the two descriptors.
  const auto with_depths = [&](Depth in_a, Depth in_b) {
    return [&, in_a, in_b](size_t i) {
      if (i >= std::min<size_t>(n, 8)) return anything();
      double sum = 0;
      for (size_t term = 0; term < (k + kDepth - 1) / kDepth * kDepth; ++term) {
        const size_t depth = term % kDepth / kWgmmaDepth * kWgmmaDepth;
        const size_t a_row = in_a == Depth::kRow ? depth : 0;
        const size_t a_col = in_a == Depth::kColumn ? term : term - depth;
        const size_t b_row = in_b == Depth::kRow ? term : term - depth;
        const size_t b_col = in_b == Depth::kColumn ? i + depth : i;
        if (a_row < factors.m && a_col < k && b_row < k && b_col < n)
          sum += factors.a[a_row * k + a_col] * factors.b[b_row * n + b_col];
      }
      return as_half(within(sum, factors.product(i).error));
    };
  };
  const auto test = [&](Depth in_a, Depth in_b, const std::string& message) {
    mistakes.test(with_depths(in_a, in_b), message,
                  "Each wgmma takes 16 columns of `a` and 16 rows of `b`. Which argument of "
                  "`descriptor` is `depth` for each?");
  };
  using enum Depth;
  test(kNowhere, kRow, "each wgmma of a step takes the same columns of `a`");
  test(kColumn, kNowhere, "each wgmma of a step takes the same rows of `b`");
  test(kNowhere, kNowhere, "each wgmma of a step takes the same 16 terms");
  test(kRow, kRow, "`depth` picks rows of `a`, and should pick columns");
  test(kColumn, kColumn, "`depth` picks columns of `b`, and should pick rows");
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

  name_mistakes(c, factors, product);
  c.expect(product, [&](size_t i) { return as_half(factors.product(i)); });
}
