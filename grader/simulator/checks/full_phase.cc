#include "simulator/checks/full_phase.h"

#include <utility>

#include "simulator/machine/shape.h"

namespace warpschool::checks {

using machine::kAllLanes;
using machine::lane_bit;

void FullPhase::begin_launch(const machine::LaunchRequest& request) {
  *this = {};
  all_ =
      machine::lanes_below((request.block.volume() + machine::kWarpSize - 1) / machine::kWarpSize);
}

void FullPhase::note_access_in_phase(const machine::MemoryAccess& access) {
  const machine::AccessStyle& style = access.style;
  const uint32_t warp = lane_bit(access.place.warp);
  const bool is_at_barrier =
      style.traffic == machine::Traffic::kImplied && style.strength == machine::Strength::kAtomic &&
      access.lanes == kAllLanes && access.shape && access.shape->highest_offset == 0 &&
      is_watched(access.place, machine::shared_offset(access.lowest));
  if (is_at_barrier && style.kind == machine::AccessKind::kLoad) {
    waiting_ |= warp;
  } else {
    arrived_ &= ~warp;
    complete_ &= ~warp;
    waiting_ &= ~warp;
  }
}

void FullPhase::note_arrival(const machine::Place& place, machine::LaneMask lanes,
                             machine::Gate gate, machine::Arrival arrival) {
  if (!is_watched(place, gate.offset)) arrived_ = complete_ = 0;
  block_ = place.block_index;
  offset_ = gate.offset;
  waiting_ &= ~lane_bit(place.warp);
  if (lanes == kAllLanes && arrival == machine::Arrival::kReleasing)
    arrived_ |= lane_bit(place.warp);
}

void FullPhase::note_phase_end(const machine::Place& place, machine::Gate gate) {
  if (is_watched(place, gate.offset)) complete_ = std::exchange(arrived_, 0);
}

bool FullPhase::note_passage(const machine::Place& place, machine::LaneMask lanes,
                             machine::Gate gate) {
  const bool is_full =
      lanes == kAllLanes && is_watched(place, gate.offset) && (complete_ & waiting_) == all_;
  waiting_ &= ~lane_bit(place.warp);
  return is_full;
}

}  // namespace warpschool::checks
