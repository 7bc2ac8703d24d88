#include "support/text.h"
#include "testing/classes/staged_class.h"
#include "testing/paths.h"

namespace warpschool::classes {

TEST_CASE("a class gets the same marks through a real Slurm") {
  if (::geteuid() != 0) SKIP_TEST("starting Slurm needs root");
  const StagedClass staged(false);
  const fs::path cluster = testing::source_dir() / "grader/testing/classes/with-slurm";
  const testing::ShellResult result =
      staged.course.run(support::shell_word(cluster) +
                        " grader class grade class --slurm --sbatch-flag=--mem-per-cpu=2G");
  INFO(result.out << result.err);
  REQUIRE(result.exit_code == 0);
  CHECK_THAT(result.err, testing::has_text("Submitted Slurm job 1, with 3 tasks"));
  staged.check_marks();
  // The cluster allows arrays of three, and each task leaves a log.
  CHECK(staged.course.run("grep -l '^Graded [1-9]' class-graded/data/slurm/*.log | wc -l").out ==
        "3\n");
}

}  // namespace warpschool::classes
