#include <algorithm>
#include <numeric>

#include "known_mistakes.h"

using namespace warpschool::lesson;

namespace {

constexpr size_t kSpareScratch = 1024;

void name_mistakes(Case& c, const Buffer<int>& out, const std::vector<int>& sums) {
  const auto before = [&](size_t i) { return i == 0 ? 0.0 : sums[std::min(i, sums.size()) - 1]; };
  KnownMistakes mistakes(c, out, [&](size_t i) { return exactly(sums[i]); });
  mistakes.test([&](size_t i) { return exactly(before(i)); }, "the scan is exclusive",
                "`out[i]` must include `x[i]` itself.");
  for (size_t part = 32; part < sums.size(); part *= 2) {
    const std::string each_part = "each part of " + std::to_string(part) + " elements";
    mistakes.test([&](size_t i) { return exactly(sums[i] - before(i - i % part)); },
                  each_part + " is scanned, and gets no carry",
                  "Which step adds the total of all the parts before it?");
    mistakes.test(
        [&](size_t i) {
          const size_t first = i - i % part;
          return first == 0 ? anything() : exactly(sums[i] + before(first + part) - before(first));
        },
        "after the first, " + each_part + " is too high by its own total",
        "The carry of a part is the total of the parts before it. Which scanned total is that?");
    mistakes.test(
        [&](size_t i) { return exactly(sums[i] - before(i < part ? 0 : i - i % part - part)); },
        each_part + " gets only the total of the one before it as its carry",
        "The carry is the total of all the parts before it. Which step scans the totals?");
  }
}

}  // namespace

// Elements are from 1 to 7, so that a lost one always shows. With `size`, they are that much larger
// and their signs alternate: a float cannot hold such sums exactly.
void run_case(Case& c) {
  const int n = c.integer("n");
  const int size = c.integer("size", 0);
  std::vector<int> values = c.random<int>(n, 1, 8);
  for (size_t i = 0; i < values.size(); ++i) values[i] += i % 2 == 0 ? size : -size;
  std::vector<int> sums(n);
  std::partial_sum(values.begin(), values.end(), sums.begin());
  const auto x = c.input("x", std::move(values));
  const auto out = c.output<int>("out", n);
  const auto scratch = c.scratch<int>("scratch", n + kSpareScratch);

  c.call("launch_scan", x, out, scratch, n);

  name_mistakes(c, out, sums);
  // What is read from `x` here is shown as the inputs that a wrong element needs. That takes time
  // for each pair of elements, so longer arrays use the sums from above.
  constexpr int kLongestExplained = 2500;
  c.expect(out, [&](size_t i) {
    if (n > kLongestExplained) return exactly(sums[i]);
    double sum = 0;
    for (size_t earlier = 0; earlier <= i; ++earlier) sum += x[earlier];
    return exactly(sum);
  });
}
