#pragma once

#include <vector>

#include "simulator/machine/observer.h"

namespace warpschool::machine {

// Runs one block of a launch that has ended once more, for these observers alone, and then undoes
// all that it wrote. The block finds memory as the launch has left it. False if it did not come to
// its end within a small number of steps, or cannot be run by itself.
bool rehearse(const LaunchContext& launch, uint64_t block, std::vector<Observer*> observers);

}  // namespace warpschool::machine
