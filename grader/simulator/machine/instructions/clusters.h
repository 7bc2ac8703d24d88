#pragma once

namespace warpschool::machine {

class Warp;

// After a warp's turn: ends the phase of its cluster's barrier if every live thread has arrived.
void update_cluster_barrier(Warp& warp);

}  // namespace warpschool::machine
