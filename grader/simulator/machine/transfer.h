#pragma once

#include <span>

#include "simulator/machine/request.h"

// Moves bytes, and their undefinedness, between memory and a warp. What a lane moves is made of
// equal elements, each with a taint of its own.
namespace warpschool::machine {

// A suppressed access reads defined zeros, so that one mistake is not reported twice.
void load_lanes(Warp& warp, const AccessStyle& style, const Request& request, LaneBytes& data,
                std::span<Taint> taints);

void store_lanes(Warp& warp, const AccessStyle& style, const Request& request,
                 const LaneBytes& data, std::span<const Taint> taints);

// The lanes of a part in which no byte of an element is defined, and where that came from. If there
// are none, then those in which some byte is not.
Taint taint_of_element(Warp& warp, const MemoryAccess& part, uint32_t offset, uint32_t size);

// Between registers and element `index` of each lane's `width` bytes.
void unpack_element(Registers& registers, Slot slot, LaneMask lanes, const LaneBytes& data,
                    uint32_t width, ptx::Type type, uint32_t index);
void pack_element(const Registers& registers, Slot slot, LaneBytes& data, uint32_t width,
                  uint32_t size, uint32_t index);

}  // namespace warpschool::machine
