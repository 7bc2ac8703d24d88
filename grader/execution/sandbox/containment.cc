#include "execution/sandbox/containment.h"

#include "execution/sandbox/process.h"
#include "support/text.h"

namespace warpschool::sandbox {

Level Containment::level() const {
  if (!seccomp) return Level::kNone;
  if (landlock_version > 0) return Level::kFull;
  return own_user ? Level::kFileModes : Level::kNone;
}

Containment probe_containment(std::vector<fs::path> readable) {
  readable.push_back(support::installed_path("lib/warpschool"));
  const support::ScratchFolder scratch;
  return Process({.argv = {"/bin/sh", "-c", ":"},
                  .policy = {.readable = std::move(readable), .scratch = scratch.path()}})
      .containment();
}

std::string_view name_of(Level level) {
  if (level == Level::kFull) return "full";
  return level == Level::kFileModes ? "file-modes" : "none";
}

std::string describe(const Containment& containment) {
  std::vector<std::string> parts;
  if (containment.landlock_version > 0) {
    parts.push_back("Landlock " + std::to_string(containment.landlock_version));
  }
  if (containment.seccomp) parts.emplace_back("seccomp");
  if (containment.own_user) parts.emplace_back("a user of its own");
  return parts.empty() ? "resource limits only" : support::join(parts, ", ");
}

}  // namespace warpschool::sandbox
