#pragma once

#include <optional>
#include <vector>

#include "simulator/machine/instructions/box.h"
#include "simulator/machine/isa/atomic.h"

namespace warpschool::machine {

// Tells the observers of the read, and of bytes in it that a cp.async has yet to deliver.
void announce_read(const Warp& warp, const BulkAccess& read);

// Carries a box's bytes, and their undefinedness, from one place to others, and tells the
// observers. A side that has a fault is reported and left out: its source then gives zeros.
class BulkTransfer {
 public:
  BulkTransfer(Warp& warp, unsigned lane, const Box& box, Engine engine = Engine::kCopy);

  void read_global(Operation operation);
  void read_shared(Address start, Operation operation);
  // In place of a source. It has the size of the box.
  void fill(std::span<const std::byte> bytes);

  // With `reduction`, each element is combined with what is there.
  void write_global(Operation operation, isa::AtomicFunction reduction);
  void write_shared(Address start, Operation operation, isa::AtomicFunction reduction);

 private:
  // Bytes of the rows that are also adjacent in a region.
  struct Side {
    Region region;
    std::vector<Run> runs;
    std::vector<uint64_t> offsets;  // Of each run, in the rows.
  };

  std::optional<Side> global_side(AccessKind kind) const;
  std::optional<Side> shared_side(Address start, AccessKind kind) const;
  void read(const Side& side, Operation operation);
  void write(const Side& side, Operation operation, isa::AtomicFunction reduction);
  void settle_undefined(const Region& destination);

  Warp& warp_;
  unsigned lane_;
  const Box& box_;
  Engine engine_;
  std::vector<std::byte> bytes_;
  std::vector<ByteState> states_;
  Address shared_source_ = 0;
};

}  // namespace warpschool::machine
