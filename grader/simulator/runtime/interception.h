#pragma once

#include "simulator/runtime/context.h"

namespace warpschool::runtime {

// Comes before the call in progress does anything. Throws a Halt if the call is banned, and a
// Refusal that is no finding if it is the one that is planned to fail.
void intercept(Context& context, const protocol::Words& words);

}  // namespace warpschool::runtime
