#include "softmax_cases.h"

using namespace warpschool::lesson;

void run_case(Case& c) {
  check_softmax(c, [&](const Buffer<float>& x, const Buffer<float>& out) {
    c.call("launch_softmax", x, out, c.integer("rows"), c.integer("cols"));
  });
}
