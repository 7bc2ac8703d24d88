#pragma once

#include <string_view>

namespace warpschool::guest {

// The simulator does a stream's work at once, so a callback that is still due has to run before
// almost any further call.
void run_due_callback_before(std::string_view function);

}  // namespace warpschool::guest
