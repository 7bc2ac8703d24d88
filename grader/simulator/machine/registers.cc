#include "simulator/machine/registers.h"

#include <algorithm>

namespace warpschool::machine {
namespace {

constexpr size_t kCacheLine = 64;

std::byte* align_to_cache_line(std::byte* bytes) {
  const auto address = reinterpret_cast<uintptr_t>(bytes);
  return bytes + (round_up(address, kCacheLine) - address);
}

template <typename Lanes, typename Value>
void assign(Lanes& target, LaneMask lanes, Value value) {
  using Element = typename Lanes::value_type;
  if (lanes == kAllLanes) {
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
      target[lane] = static_cast<Element>(value(lane));
    }
  } else {
    for (const unsigned lane : EachBit(lanes)) target[lane] = static_cast<Element>(value(lane));
  }
}

template <typename Value>
void assign(Registers& registers, Slot slot, LaneMask lanes, Value value) {
  if (slot.storage == Storage::kLanes32) {
    assign(registers.narrow(slot), lanes, value);
  } else if (slot.storage == Storage::kLanes64) {
    assign(registers.wide(slot), lanes, value);
  } else {
    const LaneMask truths = lanes_where(lanes, [&](unsigned lane) { return value(lane) != 0; });
    registers.mask(slot) = (registers.mask(slot) & ~lanes) | truths;
  }
  registers.define(slot, lanes);
}

}  // namespace

Registers::Registers(const Program& program)
    : storage_(program.register_bytes + kCacheLine),
      base_(align_to_cache_line(storage_.data())),
      taints_(program.taint_count) {
  for (const Constant& constant : program.constants) fill(constant.slot, kAllLanes, constant.bits);
}

void Registers::forget(const Program& program) {
  for (const Slot slot : program.lasting_registers) {
    if (slot.storage == Storage::kMask) {
      mask(slot) = 0;
    } else {
      fill(slot, kAllLanes, 0);
    }
  }
  std::fill(taints_.begin() + Slot::kFirstTaint, taints_.end(), Taint{kAllLanes, {}});
}

Lanes64 Registers::get(Slot slot) const {
  if (slot.storage == Storage::kLanes64) return wide(slot);
  Lanes64 values;
  if (slot.storage == Storage::kLanes32) {
    std::ranges::copy(narrow(slot), values.begin());
  } else {
    for (unsigned lane = 0; lane < kWarpSize; ++lane) values[lane] = has_lane(mask(slot), lane);
  }
  return values;
}

void Registers::set(Slot slot, unsigned lane, uint64_t bits) { fill(slot, lane_bit(lane), bits); }

void Registers::set(Slot slot, LaneMask lanes, const Lanes64& values) {
  assign(*this, slot, lanes, [&](unsigned lane) { return values[lane]; });
}

void Registers::fill_some(Slot slot, LaneMask lanes, uint64_t bits) {
  assign(*this, slot, lanes, [=](unsigned) { return bits; });
}

SavedRegister Registers::save(Slot slot, unsigned lane) const {
  return {get(slot, lane), has_lane(taint(slot).lanes, lane)};
}

void Registers::restore(Slot slot, unsigned lane, SavedRegister saved) {
  set(slot, lane, saved.bits);
  if (saved.undefined) taints_[slot.taint].lanes |= lane_bit(lane);
}

}  // namespace warpschool::machine
