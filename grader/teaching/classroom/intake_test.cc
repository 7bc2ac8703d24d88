#include "teaching/classroom/intake.h"

#include <cstdlib>

#include "execution/sandbox/containment.h"
#include "execution/sandbox/process.h"
#include "testing/catch.h"
#include "testing/scoped.h"

namespace warpschool::classroom {
namespace {

TEST_CASE("without Landlock, a toolkit that only root can read stops the grading") {
  const testing::ScopedVariable without("GRADER_SANDBOX_WITHOUT", "landlock");
  if (sandbox::probe_containment().level() != sandbox::Level::kFileModes)
    SKIP_TEST("needs root, and a grader that all may read");
  const support::ScratchFolder toolkit;
  fs::permissions(toolkit.path(), fs::perms::owner_all);
  CHECK_THROWS_WITH(require_containment({}, {toolkit.path()}),
                    testing::has_text("other users cannot read the CUDA toolkit"));
  const sandbox::Command needs_it{.argv = {"/bin/true"}, .policy = {.readable = {toolkit.path()}}};
  CHECK(sandbox::run(needs_it).succeeded());
  CHECK_NOTHROW(require_containment({}, {"/usr/bin"}));
  CHECK_THROWS_WITH(sandbox::run(needs_it), testing::has_text("it cannot be contained"));
  CHECK(sandbox::run({.argv = {"/bin/true"}}).succeeded());
  ::unsetenv("GRADER_SANDBOX_REQUIRED");
}

}  // namespace
}  // namespace warpschool::classroom
