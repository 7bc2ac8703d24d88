#pragma once

#include <optional>

#include "simulator/machine/decoder.h"
#include "simulator/machine/warp.h"

namespace warpschool::machine {

// Where the lanes of one memory instruction point.
struct Request {
  LaneMask lanes = 0;
  Lanes64 addresses;  // Generic. Those of other lanes mean nothing.
};

// Lanes whose address is undefined are reported and left out.
Request request_for(Warp& warp, const AddressOperand& operand, LaneMask lanes);

// Of the request that the running instruction is about to make. See Shapes::find.
const Shape* find_shape(Warp& warp, const AddressOperand& operand, LaneMask lanes);

// What a request costs more if its lanes are not contiguous.
constexpr uint64_t steps_to_gather(Space space) { return space == Space::kGlobal ? 16 : 4; }

inline Region region_of(const Allocation& allocation, ByteState* states) {
  const bool constant = allocation.kind == AllocationKind::kConstantVariable;
  return {.space = constant ? Space::kConstant : Space::kGlobal,
          .base = allocation.base,
          .size = allocation.size,
          .allocation = &allocation,
          .bytes = allocation.bytes,
          .states = states};
}
inline Region region_of(const Allocation& allocation) {
  return region_of(allocation, allocation.states.data());
}

// The region that holds the address, or the one that it has most likely strayed from.
Region locate(Warp& warp, Address address, unsigned lane);

// The region that holds all of a range. Otherwise nothing, and the observers hear of the fault.
std::optional<Region> locate_range(Warp& warp, unsigned lane, AccessStyle style, Address address,
                                   uint64_t size, uint32_t alignment);

// The address of one lane, which must be defined.
Address address_for(Warp& warp, const AddressOperand& operand, unsigned lane);

// Splits a request by region, and tells the observers of each part and of each faulty lane.
class Parts {
 public:
  Parts(Warp& warp, const AccessStyle& style, const Request& request,
        const std::byte* stored = nullptr);

  // The next part that may go ahead; null after the last.
  const MemoryAccess* next();

 private:
  LaneMask lanes_within_region(unsigned lead);
  void report_faults(unsigned lead);

  Warp& warp_;
  LaneMask remaining_;
  bool any_ = false;
  Region region_;
  MemoryAccess access_;
};

}  // namespace warpschool::machine
