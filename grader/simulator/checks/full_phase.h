#pragma once

#include "simulator/machine/observer.h"

namespace warpschool::checks {

// Recognises an mbarrier that is used as a __syncthreads(), which the race check can follow far
// more cheaply: every warp of the block has arrived whole, and has done nothing since but wait.
class FullPhase {
 public:
  void begin_launch(const machine::LaunchRequest& request);

  void note_access(const machine::MemoryAccess& access) {
    if ((arrived_ | complete_) != 0) note_access_in_phase(access);
  }
  void note_arrival(const machine::Place& place, machine::LaneMask lanes, machine::Gate gate,
                    machine::Arrival arrival);
  void note_phase_end(const machine::Place& place, machine::Gate gate);
  // True for the first warp that passes such a phase.
  bool note_passage(const machine::Place& place, machine::LaneMask lanes, machine::Gate gate);

 private:
  bool is_watched(const machine::Place& place, uint32_t offset) const {
    return place.block_index == block_ && offset == offset_;
  }
  void note_access_in_phase(const machine::MemoryAccess& access);

  uint64_t block_ = 0;  // These two name the barrier of the latest arrival.
  uint32_t offset_ = 0;
  // One bit a warp.
  uint32_t all_ = 0;
  uint32_t arrived_ = 0;   // In the present phase.
  uint32_t complete_ = 0;  // In the one before.
  uint32_t waiting_ = 0;
};

}  // namespace warpschool::checks
