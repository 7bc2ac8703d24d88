#include "execution/toolchain/toolkit.h"

#include <fmt/format.h>

#include "execution/sandbox/containment.h"
#include "testing/catch.h"
#include "testing/scoped.h"

namespace warpschool::toolchain {
namespace {

using support::write_file;

// Like the real one, it finds its parts through its profile, and lists them under --dryrun.
constexpr const char* kNvcc = R"script(#!/bin/sh -e
. "${0%/*}/nvcc.profile"
case $* in *--dryrun*)
  printf '#$ %s\n' "NVVMIR_LIBRARY_DIR=$TOP/lib device" "INCLUDES=\"-I$TOP/my headers\" -I/no/such" \
    "SYSTEM_INCLUDES=\"-isystem\" \"$TOP/cccl\"" "LIBRARIES=  -L$TOP/stubs" >&2
  exit
esac
cat "$TOP/lib device/file" "$TOP/my headers/file" "$TOP/cccl/file" "$TOP/stubs/file" $EXTRA
echo '// Cuda compilation tools, release 12.4, V12.4.131' >trial.ptx
)script";

TEST_CASE("the sandbox grants a toolkit what its profile names, and no more") {
  if (sandbox::probe_containment().landlock_version == 0) SKIP_TEST("no Landlock");
  const support::ScratchFolder scratch;
  const fs::path root = fs::canonical(scratch.path());
  const fs::path nvcc = root / "toolkit/bin/nvcc";
  const fs::path profile = root / "etc/nvcc.profile";  // As on Debian and Ubuntu.
  write_file(nvcc, kNvcc);
  fs::permissions(nvcc, fs::perms::owner_all);
  write_file(profile, fmt::format("TOP='{}'\n", root.string()));
  fs::create_symlink(profile, root / "toolkit/bin/nvcc.profile");
  for (const char* folder : {"lib device", "my headers", "cccl", "stubs", "etc"})
    write_file(root / folder / "file", "");
  const testing::ScopedVariable chosen("GRADER_NVCC", nvcc);

  const Toolkit tried = find_toolkit(root / "cache");
  CHECK(tried.version == "12.4.131");
  CHECK(find_toolkit(root / "cache").folders == tried.folders);

  write_file(profile, fmt::format("TOP='{0}' EXTRA='{0}/etc/file'\n", root.string()));
  CHECK_THROWS_WITH(find_toolkit(root / "cache"), testing::has_text("etc/file: Permission denied"));
}

}  // namespace
}  // namespace warpschool::toolchain
