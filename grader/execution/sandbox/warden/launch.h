#pragma once

#include <sys/types.h>

#include <array>

#include "execution/sandbox/warden/landlock.h"
#include "execution/sandbox/wire.h"
#include "support/descriptor.h"

namespace warpschool::warden {

// A program that has started, as the leader of a new session.
struct Child {
  pid_t id = 0;
  sandbox::Containment containment;
  std::array<support::Descriptor, 2> output;  // Pipes from its standard output and error, if any.
  LandlockRules landlock;
  support::Descriptor alarm;  // See SyscallFilter.
};

// Forks, confines the fork and has it execute the program. Throws if any of that fails.
Child launch(const sandbox::wire::Order& order);

}  // namespace warpschool::warden
