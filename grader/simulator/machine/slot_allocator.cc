#include "simulator/machine/slot_allocator.h"

namespace warpschool::machine {

Slot SlotAllocator::place(Storage storage, uint32_t taint) {
  uint32_t& end = program_.register_bytes;
  if (storage != Storage::kMask) {
    const uint32_t size = storage == Storage::kLanes64 ? sizeof(Lanes64) : sizeof(Lanes32);
    return {std::exchange(end, end + size), taint, storage};
  }
  if (next_mask_ % sizeof(Lanes32) == 0) next_mask_ = std::exchange(end, end + sizeof(Lanes32));
  return {std::exchange(next_mask_, next_mask_ + sizeof(LaneMask)), taint, storage};
}

Slot SlotAllocator::new_register(Storage storage) { return place(storage, program_.taint_count++); }

Slot SlotAllocator::new_register_over(Slot dead) {
  return {dead.offset, program_.taint_count++, dead.storage};
}

Slot SlotAllocator::constant(uint64_t bits, Storage storage) {
  const auto [entry, is_new] = constants_.try_emplace({bits, storage});
  if (is_new) {
    entry->second = place(storage, Slot::kNeverTainted);
    program_.constants.push_back({entry->second, bits});
  }
  return entry->second;
}

Slot SlotAllocator::special(uint32_t id, Storage storage) {
  const auto [entry, is_new] = specials_.try_emplace({id, storage});
  if (is_new) {
    entry->second = place(storage, Slot::kNeverTainted);
    program_.specials.push_back({entry->second, id});
  }
  return entry->second;
}

Slot SlotAllocator::sink(Storage storage) {
  const auto [entry, is_new] = sinks_.try_emplace(storage);
  if (is_new) entry->second = place(storage, Slot::kIgnoredTaint);
  return entry->second;
}

}  // namespace warpschool::machine
