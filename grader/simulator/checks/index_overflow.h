#pragma once

#include <optional>

#include "simulator/checks/check.h"

namespace warpschool::checks {

// Advice for the bad access at this place, if its address came from arithmetic that overflowed a
// signed 32-bit integer. It rehearses the block to find out.
std::optional<Phrase> overflow_nudge(const machine::LaunchContext& launch,
                                     const machine::Place& place);

}  // namespace warpschool::checks
