#pragma once

#include "simulator/machine/lanes.h"

namespace warpschool::checks {

// The 32-byte sectors that a global request touches. Addresses are multiples of the width.
uint32_t count_sectors(const machine::Lanes64& addresses, machine::LaneMask lanes);

struct BankCost {
  uint32_t passes = 0;
  uint32_t conflicts = 0;  // Passes beyond the fewest that the width allows.
};

// Shared memory serves 128 bytes a pass, so 8-byte accesses go half a warp at a time and 16-byte
// ones a quarter. `may_pair`: two such groups go together when lanes share addresses in pairs.
BankCost count_passes(const machine::Lanes64& addresses, machine::LaneMask lanes, uint32_t width,
                      bool may_pair);

}  // namespace warpschool::checks
