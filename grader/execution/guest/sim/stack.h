#pragma once

#include "simulator/protocol/sim_messages.h"

namespace warpschool::guest {

// Declares the program or library that holds `address` to be the user's.
void set_user_module(const void* address);

// Allocates nothing, and sees through a signal handler's frame.
protocol::Stack capture_stack();

// Only the calling thread's stack is searched.
protocol::Whereabouts whereabouts_of(uintptr_t address);

}  // namespace warpschool::guest
