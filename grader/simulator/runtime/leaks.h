#pragma once

#include "simulator/runtime/context.h"

namespace warpschool::runtime {

// Warns of each call that has allocated again and again, with nothing freed. Memory that is merely
// left to the end of the program, or to cudaDeviceReset, gets no warning.
void warn_of_leaks(Context& context, bool at_reset);

}  // namespace warpschool::runtime
