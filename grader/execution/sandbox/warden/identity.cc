#include "execution/sandbox/warden/identity.h"

#include <grp.h>
#include <linux/capability.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "execution/sandbox/warden/system_call.h"

namespace warpschool::warden {
namespace {

// Above the ranges of login, directory-service and container ids.
constexpr uid_t kFirstOwnUser = 0x7f000000;
constexpr uid_t kNobody = 65534;

bool is_reachable(const Grant& grant) {
  if (!grant.essential) return true;
  if (grant.access == Access::kOwn) return ::access(grant.path.parent_path().c_str(), X_OK) == 0;
  const int mode = grant.access == Access::kUpdate ? R_OK | W_OK : R_OK;
  return ::access(grant.path.c_str(), mode) == 0 || errno == ENOENT;
}

// access() judges by the real ids, so they can be tried while the effective ones stay root's.
bool can_work_as(uid_t user, const std::vector<Grant>& grants) {
  const gid_t group = ::getgid();
  const bool works = ::setresgid(user, -1, -1) == 0 && ::setresuid(user, -1, -1) == 0 &&
                     std::ranges::all_of(grants, is_reachable);
  checked(::setresuid(0, -1, -1), "returning to root");
  checked(::setresgid(group, -1, -1), "returning to root");
  return works;
}

bool hand_over(const fs::path& folder, uid_t user) {
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (::lchown(entry.path().c_str(), user, user) != 0) return false;
  }
  return ::chown(folder.c_str(), user, user) == 0;
}

}  // namespace

bool become_own_user(const std::vector<Grant>& grants) {
  if (::geteuid() != 0 || ::setgroups(0, nullptr) != 0) return false;
  // A user namespace may map only the first 65536 ids.
  const std::array<uid_t, 2> users{kFirstOwnUser + static_cast<uid_t>(::getpid()), kNobody};
  const auto* const user =
      std::ranges::find_if(users, [&](uid_t one) { return can_work_as(one, grants); });
  if (user == users.end()) return false;
  for (const Grant& grant : grants) {
    if (grant.access == Access::kOwn && !hand_over(grant.path, *user)) return false;
  }
  checked(::setresgid(*user, *user, *user), "changing group");
  checked(::setresuid(*user, *user, *user), "changing user");
  return true;
}

void drop_capabilities(bool under_landlock) {
  __user_cap_header_struct header{.version = _LINUX_CAPABILITY_VERSION_3};
  std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> held{};
  checked(::syscall(SYS_capget, &header, held.data()), "reading capabilities");
  const uint32_t kept = under_landlock ? held[0].permitted & CAP_TO_MASK(CAP_DAC_OVERRIDE) : 0;
  held = {{{.effective = kept, .permitted = kept}}};
  checked(::syscall(SYS_capset, &header, held.data()), "dropping capabilities");
}

}  // namespace warpschool::warden
