#pragma once

#include "simulator/machine/lanes.h"

namespace warpschool::machine {

class Warp;

// Delivers every cp.async that these lanes have started.
void deliver_all_copies(Warp& warp, LaneMask lanes);

}  // namespace warpschool::machine
