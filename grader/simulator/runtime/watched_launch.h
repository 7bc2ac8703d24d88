#pragma once

#include "simulator/runtime/context.h"

namespace warpschool::runtime {

// Runs a kernel as work in a stream: it sees and updates registered memory, and what it touches is
// in flight until the host has waited for it.
checks::LaunchResult launch_in_stream(Context& context, machine::LaunchRequest request,
                                      StreamId stream);

}  // namespace warpschool::runtime
