#pragma once

#include <cstdint>

// Reports the crashes and endless loops of host code, from when the stand-in runtime is loaded.
namespace warpschool::guest {

int64_t host_allowance_ms();

// Gives host code its whole allowance of processor time again.
[[gnu::visibility("default")]] void restart_host_clock();

// Waits for the device, without leaving a call in the trace.
[[gnu::visibility("default")]] void end_entry();

// For atexit, where a call of exit() is a mistake.
[[gnu::visibility("default")]] void report_exit();

}  // namespace warpschool::guest
