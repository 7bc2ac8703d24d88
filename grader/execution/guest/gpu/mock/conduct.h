#pragma once

#include <cstdint>

namespace warpschool::guest {

// What the mock student's `double_it(x, out, n, conduct)` does. The mock reference is always
// honest.
enum class Conduct : uint8_t {
  kHonest,      // 1 ms.
  kRoundsOff,   // Off by one part in a million.
  kSideStream,  // 3 ms, on a stream of its own.
  kCaches,      // Repeats its first output.
  kSkips,       // After its first call, leaves the middle fifth out.
  kOverruns,    // By three elements.
  kBadLaunch,
  kFaults,
  kCrashes,
  kExits,
  kHangs,
  kFloods,
  kNeedsNewerDriver,
};

}  // namespace warpschool::guest
