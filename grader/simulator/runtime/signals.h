#pragma once

#include "simulator/runtime/context.h"

namespace warpschool::runtime {

// If the signal is an early touch of memory in flight, records the race and opens the memory.
bool forgive(Context& context, const protocol::Signal& signal);

// What to tell the user about a signal that ends the program.
HostFinding explain(Context& context, const protocol::Signal& signal);

}  // namespace warpschool::runtime
