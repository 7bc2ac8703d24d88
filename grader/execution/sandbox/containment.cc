#include "execution/sandbox/containment.h"

#include <climits>
#include <cstdio>
#include <cstdlib>

#include "execution/sandbox/process.h"
#include "support/errors.h"
#include "support/text.h"

namespace warpschool::sandbox {
namespace {

constexpr const char* kRequired = "GRADER_SANDBOX_REQUIRED";

// Whether a child can use what every check grants: the grader's own programs, and a scratch folder.
bool grants_work_under(const Containment& containment) {
  const fs::path programs = support::installed_path("lib/warpschool");
  const support::ScratchFolder scratch;
  const Command command{
      .argv = {"/bin/sh", "-c", R"(: <"$0" >"$TMPDIR/trial")", programs / "warden"},
      .policy = {.readable = {programs}, .scratch = scratch.path(), .scratch_is_disposable = true}};
  try {
    return Process(command, containment).wait().succeeded();
  } catch (const support::ToolError&) {
    return false;
  }
}

// Landlock ties a grant to an inode, and some file systems make a new one for each look-up. This is
// decided once, and from the grader's own files, so that no submission can bring it about.
bool file_system_defeats_landlock() {
  static const bool defeats = [] {
    if (grants_work_under({.landlock_version = INT_MAX}) || !grants_work_under({})) return false;
    std::fprintf(
        stderr,
        "note: the sandbox is off, because Landlock does not work on the file system of\n"
        "  %s or of %s.\n"
        "  That is fine for your own work. To grade other people's, use a Linux file system,\n"
        "  not a folder shared from Windows or macOS.\n",
        support::installed_path("").c_str(), fs::temp_directory_path().c_str());
    return true;
  }();
  return defeats;
}

}  // namespace

Containment allowed_containment() {
  Containment allowed{.landlock_version = INT_MAX, .seccomp = true, .own_user = true};
  allowed.is_required = std::getenv(kRequired) != nullptr;
  const char* without = std::getenv("GRADER_SANDBOX_WITHOUT");
  for (const std::string& part : support::split(without != nullptr ? without : "", ',')) {
    if (part == "landlock") {
      allowed.landlock_version = 0;
    } else if (part == "seccomp") {
      allowed.seccomp = false;
    } else if (part == "user") {
      allowed.own_user = false;
    } else if (!part.empty()) {
      throw support::UsageError("GRADER_SANDBOX_WITHOUT takes landlock, seccomp and user, not `" +
                                part + "`");
    }
  }
  // Such file systems may only pretend to have file modes, so a user of its own is no substitute.
  if (allowed.landlock_version > 0 && file_system_defeats_landlock()) {
    return {.seccomp = allowed.seccomp, .is_required = allowed.is_required};
  }
  return allowed;
}

void refuse_uncontained_children() { ::setenv(kRequired, "1", 1); }

Containment probe_containment(std::vector<fs::path> readable) {
  readable.push_back(support::installed_path("lib/warpschool"));
  const support::ScratchFolder scratch;
  Containment allowed = allowed_containment();
  allowed.is_required = false;
  return Process({.argv = {"/bin/sh", "-c", ":"},
                  .policy = {.readable = std::move(readable), .scratch = scratch.path()}},
                 allowed)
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
