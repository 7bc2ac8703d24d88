#pragma once

namespace warpschool::machine {

class Warp;

// After a warp's turn: counts it in if all its live lanes wait at a barrier, and releases each
// barrier of its block that is complete. Threads that have exited count as having arrived.
void update_barriers(Warp& warp);

}  // namespace warpschool::machine
