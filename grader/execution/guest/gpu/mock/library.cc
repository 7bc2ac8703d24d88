// Stands for a student's library on the mock driver, or with MOCK_REFERENCE for the reference.
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

#include "execution/guest/gpu/mock/conduct.h"

extern "C" void mock_work(double milliseconds, bool on_side_stream);
extern "C" void mock_fault(int code);

namespace {

using warpschool::guest::Conduct;

int last_error = 0;
std::vector<float> first_output;

void misbehave(Conduct conduct) {
  if (conduct == Conduct::kBadLaunch) last_error = 9;
  if (conduct == Conduct::kNeedsNewerDriver) last_error = 35;
  if (conduct == Conduct::kFaults) mock_fault(716);
  if (conduct == Conduct::kCrashes) std::abort();
  if (conduct == Conduct::kExits) _exit(0);
  if (conduct == Conduct::kHangs) pause();
  if (conduct != Conduct::kFloods) return;
  while (std::puts("passed") >= 0) {
  }
}

}  // namespace

extern "C" int warpschool_take_error(const char** text) {
  *text = "a mock error";
  return std::exchange(last_error, 0);
}

extern "C" int double_it(const float* x, float* out, int n, Conduct asked) {
  const Conduct conduct = MOCK_REFERENCE ? Conduct::kHonest : asked;
  std::printf("doubling %d\n", n);
  misbehave(conduct);
  const bool seen_before = !first_output.empty();
  for (int i = 0; i < (conduct == Conduct::kOverruns ? n + 3 : n); ++i) {
    if (conduct == Conduct::kSkips && seen_before && i * 5 / n == 2) continue;
    out[i] = x[i] * (conduct == Conduct::kRoundsOff ? 2.000002F : 2);
  }
  if (conduct == Conduct::kCaches) std::ranges::copy(first_output, out);
  if (!seen_before) first_output.assign(out, out + n);
  mock_work(conduct == Conduct::kSideStream ? 3 : 1, conduct == Conduct::kSideStream);
  return n;
}
