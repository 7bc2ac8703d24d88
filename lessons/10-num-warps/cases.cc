#include <warpschool/lesson.h>

using namespace warpschool::lesson;

namespace {

// The entry takes the value of the param `setting` as its last argument.
template <class T>
void check_add(Case& c, const std::string& entry, const std::string& setting) {
  const int n = c.integer("n");
  const Layout layout{.shift = static_cast<size_t>(c.integer("shift", 0))};
  const auto x = c.input("x", c.random<T>(n), layout);
  const auto y = c.input("y", c.random<T>(n), layout);
  const auto out = c.output<T>("out", n, layout);

  c.call(entry, x, y, out, n, c.integer(setting));

  c.expect(out, [&](size_t i) { return rounded<T>(x[i] + y[i]); });
}

}  // namespace

void run_case(Case& c) {
  if (!c.has("block_size")) {
    check_add<float>(c, "launch_add", "num_warps");
  } else if (c.integer("bytes_each") == sizeof(Half)) {
    check_add<Half>(c, "launch_add_tiles", "block_size");
  } else {
    check_add<float>(c, "launch_add_tiles", "block_size");
  }
}
