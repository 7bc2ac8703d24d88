#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/files.h"

namespace warpschool::sandbox {

enum class Level : uint8_t {
  kNone,       // Limits only: a child can read what the grader can, or use the network.
  kFileModes,  // A user of its own: it can read whatever is readable by everyone.
  kFull,       // It can read only what its policy lists.
};

struct Containment {
  int landlock_version = 0;  // 0 without Landlock.
  bool seccomp = false;
  bool own_user = false;
  bool is_required = false;  // Of what is allowed: a child at level `none` is not started.

  Level level() const {
    if (!seccomp) return Level::kNone;
    if (landlock_version > 0) return Level::kFull;
    return own_user ? Level::kFileModes : Level::kNone;
  }
};

// The most that a child may be given. GRADER_SANDBOX_WITHOUT=landlock,seccomp,user takes parts
// away, to try how a poorer machine behaves. Where Landlock would deny what it has granted, only
// seccomp is left, which is level `none`, and the first call says so on standard error.
Containment allowed_containment();

// From now on, here and in the graders that this one starts, a child that cannot be contained is
// a ToolError. Without Landlock that depends on the files that each child needs.
void refuse_uncontained_children();

// What this machine offers: tries each part in a child. A user of its own counts only if it can
// reach the grader's own programs and all of `readable`.
Containment probe_containment(std::vector<fs::path> readable = {});

// "full", "file-modes" or "none".
std::string_view name_of(Level level);

// "Landlock 6, seccomp, a user of its own".
std::string describe(const Containment& containment);

}  // namespace warpschool::sandbox
