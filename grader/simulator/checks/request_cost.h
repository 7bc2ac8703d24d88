#pragma once

#include <vector>

#include "simulator/machine/observer.h"
#include "simulator/machine/shape.h"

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

// The same for the accesses of one launch, worked out once for each shape.
class RequestCosts {
 public:
  uint32_t sectors_of(const machine::MemoryAccess& access) {
    const Known* const known = known_of(access);
    const uint32_t sectors = known ? known->sectors[access.lowest % target::kSectorBytes] : 0;
    return sectors != 0 ? sectors : find_sectors(access);
  }
  BankCost passes_of(const machine::MemoryAccess& access) {
    const Known* const known = known_of(access);
    return known && known->key == key_of(access) ? known->banks : find_passes(access);
  }

 private:
  struct Known {
    uint32_t key = 0;  // Of the access that `banks` is for.
    BankCost banks;
    std::array<uint8_t, target::kSectorBytes> sectors{};  // By the start's place in its sector.
  };

  // Moving all lanes by whole words only renames the banks.
  static uint32_t key_of(const machine::MemoryAccess& access) {
    return access.style.width << 16 | static_cast<uint32_t>(access.style.traffic) << 8 |
           access.lowest % 4;
  }
  const Known* known_of(const machine::MemoryAccess& access) const {
    return access.shape && access.shape->id < known_.size() ? &known_[access.shape->id] : nullptr;
  }
  Known& add(const machine::Shape& shape);
  uint32_t find_sectors(const machine::MemoryAccess& access);
  BankCost find_passes(const machine::MemoryAccess& access);

  std::vector<Known> known_;  // By the shape's id.
};

}  // namespace warpschool::checks
