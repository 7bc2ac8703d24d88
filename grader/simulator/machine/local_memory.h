#pragma once

#include <array>
#include <optional>
#include <vector>

#include "simulator/machine/observer.h"

namespace warpschool::machine {

// The stacks of a warp's lanes. Each is a pile of segments, and segment i has plot i.
class LocalMemory {
 public:
  void clear();

  // A new undefined segment's local address; nothing when the stack is full.
  std::optional<uint32_t> push(unsigned lane, uint64_t size);
  uint32_t depth(unsigned lane) const { return segments_[lane].size(); }
  void pop_to(unsigned lane, uint32_t depth);

  // The segment in whose plot the address lies. It has no bytes if there is none.
  Region region(unsigned lane, Address address);
  // Those of `lanes` whose segment in that plot is laid out as `lane`'s is.
  LaneMask lanes_alike(LaneMask lanes, unsigned lane, Address address) const;

  // Between two of a lane's segments, given by plot. Undefinedness goes along.
  void copy(unsigned lane, uint32_t to_plot, ArgumentSpan to, uint32_t from_plot,
            ArgumentSpan from);

 private:
  struct Segment {
    uint32_t offset = 0;
    uint32_t size = 0;

    bool operator==(const Segment&) const = default;
  };

  void widen(uint32_t stride);

  std::array<std::vector<Segment>, kWarpSize> segments_;
  uint32_t stride_ = 0;  // Bytes a lane.
  std::vector<std::byte> bytes_;
  std::vector<ByteState> states_;
};

}  // namespace warpschool::machine
