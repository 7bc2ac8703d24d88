#pragma once

#include "execution/sandbox/warden/grants.h"
#include "support/descriptor.h"

namespace warpschool::warden {

// From this version on, Landlock also keeps signals inside the sandbox.
inline constexpr int kLandlockWithScopes = 6;

// The kernel's version of Landlock, or 0.
int landlock_version();

struct LandlockRules {
  support::Descriptor ruleset;
  // A rule on a folder of /proc holds only while someone keeps that folder open.
  std::vector<support::Descriptor> paths;
};

// Rules that deny all but the grants. They are made while we can still open every path.
LandlockRules make_landlock_rules(int version, const std::vector<Grant>& grants);

// Binds this process and its descendants for good.
void enforce_landlock_rules(const LandlockRules& rules);

}  // namespace warpschool::warden
