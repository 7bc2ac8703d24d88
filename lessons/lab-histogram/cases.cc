#include <warpschool/lesson.h>

using namespace warpschool::lesson;

constexpr size_t kBins = 256;

// With `only`, every byte has that value.
void run_case(Case& c) {
  const int n = c.integer("n");
  const size_t shift = c.integer("shift", 0);
  const int only = c.integer("only", -1);
  std::vector<uint8_t> bytes(n);
  std::vector<unsigned> counts(kBins);
  for (uint8_t& byte : bytes) {
    byte = static_cast<uint8_t>(only < 0 ? c.uniform(0, kBins) : only);
    ++counts[byte];
  }
  const auto x = c.input("x", std::move(bytes), {.shift = shift});
  const auto bins = c.output<unsigned>("bins", kBins);

  c.call("launch_histogram", x, bins, n);

  c.expect(bins, [&](size_t bin) { return exactly(counts[bin]); });
}
