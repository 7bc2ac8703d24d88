#include "simulator/machine/isa/dispatch.h"

namespace warpschool::machine::isa {

bool& avx2_enabled() {
#if defined(__x86_64__)
  static bool enabled = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#else
  static bool enabled = false;
#endif
  return enabled;
}

}  // namespace warpschool::machine::isa
