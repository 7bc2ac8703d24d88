#include "simulator/machine/following.h"

#include "simulator/machine/instructions/collective.h"

namespace warpschool::machine {

void execute_followed(Warp& warp, LaneMask lanes) {
  const Behaviour& behaviour = *warp.place.instruction->behaviour;
  const auto execute = [&] {
    if (lanes != 0) behaviour.execute(warp, lanes);
  };
  // A collective is told of when it completes.
  if (dynamic_cast<const Collective*>(&behaviour) != nullptr) return execute();
  follow(warp, lanes, execute);
}

}  // namespace warpschool::machine
