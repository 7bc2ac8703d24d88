#pragma once

#include "simulator/machine/warp.h"

namespace warpschool::machine {

// Executes and tallies instructions until the running lanes stop, meet or pass others, or the
// block's steps reach `deadline`. It executes at least one.
void run_path(Warp& warp, uint64_t deadline);

}  // namespace warpschool::machine
