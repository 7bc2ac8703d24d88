#pragma once

#include "execution/sandbox/warden/launch.h"

namespace warpschool::warden {

// Makes orphans our children, and returns a descriptor for SIGCHLD and the signals that ask us to
// end. It must come before the launch.
support::Descriptor prepare_to_watch();

// Returns once the child and all its descendants are gone: because it ended or broke a limit,
// because `channel` became readable, or because we were asked to end.
sandbox::Ending watch(const Child& child, const sandbox::Policy& policy, int channel, int signals);

}  // namespace warpschool::warden
