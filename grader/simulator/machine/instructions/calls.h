#pragma once

namespace warpschool::machine {

class Warp;

// Gives each lane the kernel's own local memory.
void enter_kernel(Warp& warp);

}  // namespace warpschool::machine
