#include "support/cores.h"

#include <sched.h>

#include <algorithm>
#include <cstdint>
#include <fstream>

namespace warpschool::support {

unsigned usable_cores() {
  cpu_set_t cores;
  const int count = ::sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
  // A container may see every core and have the time of only a few. With no quota it says "max".
  int64_t quota = 0;
  int64_t period = 0;
  if (!(std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period) || period <= 0) return count;
  return std::clamp<int64_t>((quota + period - 1) / period, 1, count);
}

}  // namespace warpschool::support
