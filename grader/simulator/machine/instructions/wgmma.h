#pragma once

#include <span>

#include "simulator/machine/decoder.h"
#include "simulator/machine/warp.h"

// The groups of wgmma. A warp computes its 16 rows when it reaches the instruction. Its
// accumulators are then tainted until it has waited, which needs all four warps to have committed.
namespace warpschool::machine {

inline constexpr uint32_t kWarpgroupWarps = 4;

// The operation that the warp's next commit will close.
Operation open_group(Warp& warp);

// What the accumulators will be once their wgmma is complete, where it is not plainly defined.
Taint take_over(Warp& warp, std::span<const Slot> accumulators);
void put_in_flight(Warp& warp, std::span<const Slot> accumulators, Taint result);

// Each takes the taint of an accumulator that is in flight.
void read_in_flight(Warp& warp, Taint taint);
void stop_following(Warp& warp, Taint taint);

Decoded decode_wgmma_fence(const Program& program);
Decoded decode_wgmma_commit();
Decoded decode_wgmma_wait(uint32_t groups_left);

}  // namespace warpschool::machine
