#pragma once

#include <string_view>

#include "execution/guest/sim/stack.h"
#include "simulator/protocol/sim_messages.h"

namespace warpschool::guest {

// Has the grader carry out a call of the CUDA runtime, and returns its result. Any thread may call.
int forward(std::string_view function, const protocol::Words& words,
            const protocol::Stack& stack = capture_stack());

// Whether this thread is inside `forward`.
bool is_forwarding();

// Tells the grader, and returns only if it says to resume. Safe in a signal handler.
void report(const protocol::Signal& signal);

}  // namespace warpschool::guest
