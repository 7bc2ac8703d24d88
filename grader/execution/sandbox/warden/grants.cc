#include "execution/sandbox/warden/grants.h"

#include <algorithm>

namespace warpschool::warden {
namespace {

// Not /usr or /usr/share as a whole: a course, with its solutions, may be installed there.
void add_system(std::vector<Grant>& grants) {
  for (const char* path :
       {"/bin", "/lib", "/lib64", "/usr/bin", "/usr/include", "/usr/lib", "/usr/lib64",
        "/usr/libexec", "/usr/local/include", "/usr/local/lib", "/etc/ld.so.cache",
        "/etc/localtime", "/dev/random", "/dev/urandom", "/dev/zero", "/proc/self", "/proc/cpuinfo",
        "/proc/meminfo", "/sys/devices/system/cpu"}) {
    grants.push_back({path});
  }
  grants.push_back({"/dev/null", Access::kUpdate});
}

void add_gpu(std::vector<Grant>& grants) {
  std::error_code ignored;
  for (const fs::directory_entry& device : fs::directory_iterator("/dev", ignored)) {
    const std::string name = device.path().filename().string();
    if (name.starts_with("nvidia") || name == "dxg") {  // WSL2 has /dev/dxg.
      grants.push_back({device.path(), Access::kUpdate, name == "nvidiactl" || name == "dxg"});
    }
  }
  for (const char* path :
       {"/sys", "/proc/devices", "/proc/driver", "/proc/filesystems", "/proc/modules", "/proc/sys",
        "/proc/version", "/usr/local/nvidia", "/usr/local/cuda/compat"}) {
    grants.push_back({path});
  }
  grants.push_back({"/proc/self/task", Access::kUpdate});  // The driver names its threads.
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(path, folder).in2 == folder.end();
}

}  // namespace

std::vector<Grant> grants_for(const sandbox::Command& command) {
  const sandbox::Policy& policy = command.policy;
  std::vector<Grant> grants{{command.argv.front(), Access::kRead, true}};
  add_system(grants);
  if (policy.may_use_gpu) add_gpu(grants);
  for (const fs::path& path : policy.readable) grants.push_back({path, Access::kRead, true});
  if (!policy.scratch.empty()) {
    std::erase_if(grants,
                  [&](const Grant& grant) { return is_within(grant.path, policy.scratch); });
    grants.push_back({policy.scratch, Access::kOwn, true});
  }
  return grants;
}

}  // namespace warpschool::warden
