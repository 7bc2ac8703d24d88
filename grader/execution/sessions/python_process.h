#pragma once

#include <memory>

#include "execution/sessions/sim_child.h"
#include "execution/toolchain/python.h"

namespace warpschool::sessions {

// A contained Python that has imported Triton, and waits for the text of an exercise.
std::unique_ptr<ChildProcess> start_python(const toolchain::Python& python);

// Starts Pythons ahead of need, in place of any that have been used since the last call. From then
// on `start_python` takes one of those, also in a worker. Each serves one session, and then ends.
void keep_python_warm(const toolchain::Python& python);

}  // namespace warpschool::sessions
