#pragma once

#include "simulator/runtime/context.h"

namespace warpschool::runtime {

// A GPU's runtime cannot know the size of a host buffer, and would run over its end. This makes a
// finding, and returns false, if the call in progress overruns a heap block or a variable.
bool fits_on_host(Context& context, Touch touch);

}  // namespace warpschool::runtime
