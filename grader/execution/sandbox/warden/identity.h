#pragma once

#include "execution/sandbox/warden/grants.h"

namespace warpschool::warden {

// As root, becomes a user that no other child has, and hands it the scratch folder. False, with
// nothing lost, if that is impossible or the user could not reach an essential grant.
bool become_own_user(const std::vector<Grant>& grants);

// Drops every capability. Under Landlock, which then decides what is readable, root may go on
// ignoring file modes, so that it still reaches a toolkit in another user's home.
void drop_capabilities(bool under_landlock);

}  // namespace warpschool::warden
