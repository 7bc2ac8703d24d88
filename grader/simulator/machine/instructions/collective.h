#pragma once

#include <functional>
#include <optional>
#include <span>

#include "simulator/machine/warp.h"

namespace warpschool::machine {

class Collective;

// Lanes that take part in a collective from one instruction.
struct Party {
  const Collective* instruction = nullptr;
  LaneMask lanes = 0;
};

// An instruction at which lanes wait for the others of their mask. Lanes at different instructions
// take part together if those are spelt alike and have equal masks.
class Collective : public Behaviour {
 public:
  // Without a mask, the whole warp must come to this very instruction.
  explicit Collective(std::optional<Slot> mask) : mask_(mask) {}

  void execute(Warp& warp, LaneMask lanes) const final;
  // All the parties' instructions are of this one's class.
  virtual void complete(Warp& warp, std::span<const Party> parties) const = 0;

  bool has_mask() const { return mask_.has_value(); }
  LaneMask mask_of(const Warp& warp, unsigned lane) const {
    return mask_ ? warp.registers.narrow(*mask_)[lane] : kAllLanes;
  }

 private:
  std::optional<Slot> mask_;
};

// Completes each collective of the warp for which no live lane is missing any more.
void resume_collectives(Warp& warp);

// A matrix instruction. With fewer than 32 lanes it is reported, and runs all the same.
std::unique_ptr<const Behaviour> whole_warp_behaviour(std::function<void(Warp&, LaneMask)> action);

}  // namespace warpschool::machine
