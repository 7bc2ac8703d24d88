#include <numeric>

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
  const auto adds_up_to = [&](int sum) { return std::abs(total - sum) < 1e-3; };

  c.require(
      rows == 1 || !adds_up_to(1) || c.measure("global_store_bytes") != 4.0 * cols,
      "only the first cluster stores anything",
      "`blockIdx.x` goes on counting in the second cluster, and the rank starts again from 0. "
      "Which of the two gives a block's first column?");
  c.require(num_ctas == 1 || !adds_up_to(num_ctas),
            "row 0 adds up to " + std::to_string(num_ctas) + ", the number of its blocks",
            "Does each block divide by the sum of its own slice? `map_shared_rank` gives the "
            "address of another block's result.");
  c.require(
      cols < 1000 || std::abs(total - num_ctas / (num_ctas + 1.0)) > 1e-3,
      "row 0 adds up to " + std::to_string(num_ctas) + "/" + std::to_string(num_ctas + 1) +
          ", as if each block counted one slice twice",
      "A loop over all the ranks comes to the block's own result too. What does it start from?");
  c.require(!c.has("centre") || !std::isnan(total),
            "a row whose elements are all far below 0 gives NaN",
            "Does a 0 take part in the maximum? `combine` may be any operation, so start from a "
            "block's result.");
}

}  // namespace

void run_case(Case& c) {
  check_softmax(c, [&](const Buffer<float>& x, const Buffer<float>& out) {
    c.call("launch_softmax", x, out, c.integer("rows"), c.integer("cols"), c.integer("num_ctas"));
    if (c.simulated()) name_the_mistake(c, c.read(out));
  });
}
