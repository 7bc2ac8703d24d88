#include "teaching/classroom/intake.h"

#include "execution/sandbox/containment.h"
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
  CHECK_NOTHROW(require_containment({}, {"/usr/bin"}));
}

}  // namespace
}  // namespace warpschool::classroom
