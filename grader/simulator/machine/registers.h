#pragma once

#include <cstddef>
#include <vector>

#include "simulator/machine/observer.h"
#include "simulator/machine/zeroed_array.h"

namespace warpschool::machine {

// The lanes in which a register is undefined. One origin stands for them all.
struct Taint {
  LaneMask lanes = 0;
  Origin origin;
};

// One lane of one register, set aside during a recursive call.
struct SavedRegister {
  uint64_t bits = 0;
  bool undefined = false;
};

// A warp's registers, 32 lanes wide.
class Registers {
 public:
  explicit Registers(const Program& program);

  // Makes every register undefined, as in a new thread, and leaves no earlier value to be read.
  void forget(const Program& program);

  void* data(Slot slot) const { return base_ + slot.offset; }
  LaneMask& mask(Slot slot) const { return *static_cast<LaneMask*>(data(slot)); }
  Lanes32& narrow(Slot slot) const { return *static_cast<Lanes32*>(data(slot)); }
  Lanes64& wide(Slot slot) const { return *static_cast<Lanes64*>(data(slot)); }

  // These take a slot of any storage, and extend with zeros.
  uint64_t get(Slot slot, unsigned lane) const {
    if (slot.storage == Storage::kLanes32) return narrow(slot)[lane];
    return slot.storage == Storage::kLanes64 ? wide(slot)[lane] : has_lane(mask(slot), lane);
  }
  Lanes64 get(Slot slot) const;
  // These also make the lanes defined.
  void set(Slot slot, unsigned lane, uint64_t bits);
  void set(Slot slot, LaneMask lanes, const Lanes64& values);
  void fill(Slot slot, LaneMask lanes, uint64_t bits) {
    if (lanes != kAllLanes || slot.storage == Storage::kMask) return fill_some(slot, lanes, bits);
    if (slot.storage == Storage::kLanes32) {
      narrow(slot).fill(static_cast<uint32_t>(bits));
    } else {
      wide(slot).fill(bits);
    }
    define(slot, lanes);
  }

  const Taint& taint(Slot slot) const { return taints_[slot.taint]; }
  Taint taint(Slot slot, LaneMask lanes) const {
    return {taint(slot).lanes & lanes, taint(slot).origin};
  }
  void define(Slot slot, LaneMask lanes) { taints_[slot.taint].lanes &= ~lanes; }
  // Of `lanes`, those in `taint` become undefined and the others defined.
  void set_taint(Slot slot, LaneMask lanes, Taint taint) {
    Taint& target = taints_[slot.taint];
    target.lanes = (target.lanes & ~lanes) | (taint.lanes & lanes);
    if ((taint.lanes & lanes) != 0) target.origin = taint.origin;
  }
  std::span<Taint> all_taints() { return std::span(taints_).subspan(Slot::kFirstTaint); }

  SavedRegister save(Slot slot, unsigned lane) const;
  void restore(Slot slot, unsigned lane, SavedRegister saved);

 private:
  void fill_some(Slot slot, LaneMask lanes, uint64_t bits);

  ZeroedArray<std::byte> storage_;
  std::byte* base_;
  std::vector<Taint> taints_;
};

}  // namespace warpschool::machine
