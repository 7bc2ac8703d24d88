#pragma once

// Tells from what a thread does, and not from how long it takes, that it waits for another: it
// blocks on a condition, a semaphore or a thread, it keeps sleeping or yielding, or it spins.
namespace warpschool::guest {

// Has the calling thread call `on_waiting` once, if it starts to wait or ends. That may be in the
// handler of a signal.
void watch_for_waiting(void (*on_waiting)());
void stop_watching_for_waiting();

}  // namespace warpschool::guest
