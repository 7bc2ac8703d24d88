#include <warpschool/lesson.h>

using namespace warpschool::lesson;

namespace {

constexpr int kSuccess = 0;

// A param that makes the call of that number fail, if the code makes so many.
struct Failure {
  const char* param;
  const char* pattern;
  const char* what;
  const char* nudge;
};

constexpr Failure kFailures[] = {
    {"failing_allocation", "cudaMalloc*", "an allocation", "Look at what each cudaMalloc returns."},
    {"failing_copy", "cudaMemcpy*", "a copy", "Look at what each cudaMemcpy returns."},
    {"failing_launch", "launch", "the launch",
     "A launch returns nothing. Call cudaGetLastError() after it, and return that value."},
};

// Returns whether `y` should now hold the result.
bool call_from_host(Case& c, float a, const Buffer<float>& x, const Buffer<float>& y) {
  const Failure* failure = nullptr;
  for (const Failure& each : kFailures) {
    if (c.has(each.param) && c.simulated()) failure = &each;
  }
  if (failure != nullptr) c.fail_call(failure->pattern, c.integer(failure->param));
  const int status = c.call<int>("saxpy_from_host", a, x, y, c.integer("n"));

  if (failure != nullptr && c.call_failed()) {
    c.require(status != kSuccess,
              std::string(failure->what) + " failed, and `saxpy_from_host` returned cudaSuccess",
              failure->nudge);
    return false;
  }
  c.require(failure == nullptr || c.integer("failing_allocation", 0) != 1,
            "`saxpy_from_host` allocated no device memory",
            "Get the arrays for the kernel from cudaMalloc.");
  return c.require(status == kSuccess, "`saxpy_from_host` returned an error, and nothing failed");
}

}  // namespace

void run_case(Case& c) {
  const int n = c.integer("n");
  const bool on_host = c.integer("on_host") != 0;
  const auto a = static_cast<float>(c.uniform(2, 3));
  const auto x = c.input("x", c.random<float>(n), {.on_host = on_host});
  const auto y = c.in_out("y", c.random<float>(n), {.on_host = on_host});

  if (!on_host) {
    c.call("launch_saxpy", a, x, y, n);
  } else if (!call_from_host(c, a, x, y)) {
    return;
  }

  c.expect(y, [&](size_t i) {
    return rounded(a * x[i] + y[i], 2, std::abs(a * x[i]) + std::abs(y[i]));
  });
}
