#include <numeric>

#include "known_mistakes.h"
#include "softmax_cases.h"

using namespace warpschool::lesson;

namespace {

// Says in the terms of clusters what a comparison would show only as wrong elements.
void name_the_mistake(Case& c, const std::vector<float>& out) {
  const int rows = c.integer("rows");
  const int cols = c.integer("cols");
  const int num_ctas = c.integer("num_ctas");
  if (out.empty() || c.measure("blocks") != rows * num_ctas) return;
  const double total = std::accumulate(out.begin(), out.begin() + cols, 0.0);

  c.require(
      rows == 1 || !(std::abs(total - 1) < 1e-3) || c.measure("global_store_bytes") != 4.0 * cols,
      "only the first cluster stores anything",
      "`blockIdx.x` goes on counting in the second cluster, and the rank starts again from 0. "
      "Which of the two gives a block's first column?");
  c.require(cols >= num_ctas || !std::isnan(total) || c.measure("global_store_bytes") == 0,
            "a row that leaves some blocks with no columns gives NaN",
            "The result of such a block is minus infinity for the maximum, and 0 for the sum. Are "
            "the results put together with `combine`, and with nothing else?");
  c.require(!c.has("centre") || !std::isnan(total),
            "a row whose elements are all far below 0 gives NaN",
            "Does a 0 take part in the maximum? `combine` may be any operation, so start from a "
            "block's result.");
}

// A value that crosses from one block to another leaves no trail, so the usual wrong exchanges are
// played through on row 0.
void name_the_exchange(Case& c, const Buffer<float>& x, const Buffer<float>& out) {
  const size_t cols = c.integer("cols");
  const size_t blocks = c.integer("num_ctas");
  if (cols < 100 || out.size() == 0 || c.explaining()) return;
  const size_t slice_cols = (cols + blocks - 1) / blocks;
  std::vector<double> sums(blocks);
  for (size_t col = 0; col < cols; ++col) sums[col / slice_cols] += std::exp(x[col]);
  const double total = std::accumulate(sums.begin(), sums.end(), 0.0);

  const auto divided_by = [&](auto sum_in_block) {
    return [&, sum_in_block](size_t i) {
      return i < cols ? rounded(std::exp(x[i]) / sum_in_block(i / slice_cols), 1000) : anything();
    };
  };
  KnownMistakes mistakes(c, out, divided_by([&](size_t) { return total; }));
  const char* const loop_nudge = "Which ranks does the loop visit, and what does it start from?";
  mistakes.test(divided_by([&](size_t rank) { return sums[rank]; }),
                "each block divides by the sum of its own slice",
                "`map_shared_rank` gives the address of another block's result.");
  mistakes.test(
      divided_by([&](size_t rank) { return total + sums[rank]; }),
      "each block counts one slice twice: its own",
      "A loop over all the ranks comes to the block's own result too. What does it start from?");
  mistakes.test(divided_by([&](size_t) { return total + sums.front(); }),
                "the result of rank 0 is counted twice", loop_nudge);
  mistakes.test(divided_by([&](size_t rank) { return total - sums.front() + sums[rank]; }),
                "each block takes its own result in place of that of rank 0", loop_nudge);
  mistakes.test(divided_by([&](size_t) { return sums.front(); }),
                "only the result of rank 0 is used", loop_nudge);
  mistakes.test(divided_by([&](size_t) { return total - sums.back(); }),
                "the result of the last rank is left out", loop_nudge);
}

}  // namespace

void run_case(Case& c) {
  check_softmax(c, [&](const Buffer<float>& x, const Buffer<float>& out) {
    c.call("launch_softmax", x, out, c.integer("rows"), c.integer("cols"), c.integer("num_ctas"));
    if (!c.simulated()) return;
    name_the_mistake(c, c.read(out));
    name_the_exchange(c, x, out);
  });
}
