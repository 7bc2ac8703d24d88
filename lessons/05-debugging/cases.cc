#include <warpschool/lesson.h>

using namespace warpschool::lesson;

namespace {

constexpr int kBlockSize = 256;

bool waits(const std::vector<RuntimeCall>& calls) {
  bool waited = false;
  for (const RuntimeCall& call : calls) {
    waited |= call.name.ends_with("Synchronize") || call.name.ends_with("Query");
  }
  return waited;
}

void check_difference(Case& c, const Buffer<float>& x) {
  const int n = c.integer("n");
  const auto out = c.output<float>("differences", n);
  const int status = c.call<int>("checked_difference", x, out, n, kBlockSize);
  c.expect(out, [&](size_t i) { return i + 1 < x.size() ? rounded(x[i + 1] - x[i]) : exactly(0); });
  c.require(status == 0, "`checked_difference` returned an error for a valid launch");
  if (n == 0 || !c.simulated()) return;
  c.require(waits(c.runtime_calls()),
            "`checked_difference` returned without waiting for its kernel",
            "A fault inside the kernel has not happened yet. Which call would learn of it?");
}

void check_total(Case& c) {
  const int n = c.integer("n");
  const int days = c.integer("days");
  const auto readings = c.input("readings", c.random<float>(static_cast<size_t>(days) * n));
  const auto out = c.output<float>("totals", n);
  c.call("launch_total", readings, out, n, days);
  c.expect(out, [&](size_t i) {
    double sum = 0;
    for (size_t at = i; at < readings.size(); at += n) sum += readings[at];
    return rounded(sum, days, days);
  });
}

void check_count(Case& c, const Buffer<float>& x) {
  constexpr int kEarlierCount = 5;
  const auto count = c.in_out("count", std::vector<int>{kEarlierCount});
  c.call("launch_count_negative", x, count, c.integer("n"));
  int expected = kEarlierCount;
  for (size_t i = 0; i < x.size(); ++i) expected += x[i] < 0 ? 1 : 0;
  c.expect(count, [&](size_t) { return exactly(expected); });
}

const char* nudge_for_a_lost_refusal(const Case& c) {
  int asked = 0;
  for (const RuntimeCall& call : c.simulated() ? c.runtime_calls() : std::vector<RuntimeCall>()) {
    asked += call.name == "cudaGetLastError" ? 1 : 0;
  }
  if (asked == 0) {
    return "A refused launch never joins the queue, so waiting for the queue finds nothing wrong. "
           "Which call knows of it?";
  }
  return "cudaGetLastError() clears the error as it returns it, so a second call gives "
         "cudaSuccess. "
         "Is the result of the first call the one that you return?";
}

void check_refused_launches(Case& c, const Buffer<float>& x) {
  const int n = c.integer("n");
  const int block_size = c.integer("block_size");
  const auto out = c.scratch<float>("differences", x.size());
  const std::string missed =
      " was refused, no thread ran, and `checked_difference` returned cudaSuccess";
  c.allow_refused_launches();
  const int status = c.call<int>("checked_difference", x, out, n, block_size);
  if (!c.require(status != 0, "a block of " + std::to_string(block_size) + " threads" + missed,
                 nudge_for_a_lost_refusal(c))) {
    return;
  }
  c.require(c.call<int>("checked_difference", x, out, -n, kBlockSize) != 0,
            "the grid for a negative n" + missed,
            "A launch can be refused for many reasons. Which call knows of them all?");
}

void check_faulting_kernel(Case& c) {
  const int n = c.integer("n");
  const auto out = c.scratch<float>("differences", n);
  c.allow_kernel_faults();
  c.require(
      c.call<int>("checked_difference", Buffer<float>(0, 0, nullptr), out, n, kBlockSize) != 0,
      "the kernel faulted on a null `x`, and `checked_difference` returned cudaSuccess",
      "The launch was accepted, and the fault came later. Is the status of the wait returned?");
}

}  // namespace

void run_case(Case& c) {
  const auto x = c.input("x", c.random<float>(c.integer("n")));
  if (c.has("block_size")) {
    check_refused_launches(c, x);
    return;
  }
  if (c.has("null_input")) {
    // On a GPU, every call after a fault would fail, so there the case is an ordinary one.
    if (c.simulated()) {
      check_faulting_kernel(c);
    } else {
      check_difference(c, x);
    }
    return;
  }
  check_difference(c, x);
  check_total(c);
  check_count(c, x);
}
