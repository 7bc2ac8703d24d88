#pragma once

#include <optional>

#include "execution/sandbox/ending.h"
#include "execution/sandbox/policy.h"

namespace warpschool::warden {

struct SyscallFilter {
  bool loaded = false;
  // Becomes readable when the child tries to fork or to reach the network. Where the kernel has no
  // such thing this is -1, and those calls just fail.
  int alarm = -1;
};

// Closes, for this process and its descendants, the ways out that Landlock leaves open.
SyscallFilter load_syscall_filter(const sandbox::Policy& policy, bool signals_are_scoped);

// What raised the alarm. The offender stays blocked until it is killed.
std::optional<sandbox::Cause> read_alarm(int alarm);

}  // namespace warpschool::warden
