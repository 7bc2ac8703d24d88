#include "execution/sandbox/containment.h"
#include "support/text.h"
#include "testing/catch.h"
#include "testing/edition.h"
#include "testing/paths.h"
#include "testing/scratch_course.h"
#include "testing/shell.h"

namespace warpschool::cli {
namespace {

using support::ScratchFolder;
using testing::has_text;
using testing::run_shell;
using testing::ShellResult;

TEST_CASE("an installed grader lays out a course and grades it on its own") {
  testing::skip_if_withheld("solutions/01-fill");
  const ScratchFolder folder;
  const fs::path build = testing::grader_program().parent_path().parent_path();
  REQUIRE(run_shell("cmake --install " + support::shell_word(build) +
                        " --prefix first && mv first 'mön opt'",
                    folder.path())
              .exit_code == 0);
  const auto shell = [&](const std::string& command) {
    return run_shell("PATH=\"$PWD/mön opt/bin:$PATH\"; " + command, folder.path());
  };
  CHECK_THAT(shell("ldd 'mön opt'/bin/* 'mön opt'/lib/warpschool/*").out, !has_text(build));

  REQUIRE(
      shell("mkdir '我的 course'; echo mine >'我的 course/README.md'; grader init '我的 course'")
          .exit_code == 0);
  CHECK(support::read_file(folder.path() / "我的 course/README.md") == "mine\n");
  const ShellResult blank = shell("cd '我的 course/exercises' && grader check 01 --json");
  CHECK(blank.exit_code == 1);
  CHECK_THAT(blank.out, has_text("\"blank\""));
  const ShellResult solved = shell("cd '我的 course' && ./grade check 01 --solution --backend sim");
  INFO(solved.out << solved.err);
  CHECK(solved.exit_code == 0);
  CHECK(solved.err.empty());  // Nothing had to be built.

  // What a student clones can build the grader with no installation.
  const ShellResult cloned = shell(R"(set -e; cd '我的 course'
export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_{NAME,EMAIL}=test
git init -q; git add -A; git commit -qm course; ./grade publish --lessons 01
git clone -qb student . ../clone; cd ../clone; test -x grade -a ! -e build
ls CMakePresets.json environment.yml bench/CMakeLists.txt
diff CMakeLists.txt ../我的*/CMakeLists.txt; diff -r -x '*.md' grader ../我的*/grader)");
  INFO(cloned.out << cloned.err);
  CHECK(cloned.exit_code == 0);

  const fs::path kernel = folder.path() / "我的 course/exercises/01-fill/kernel.cu";
  support::write_file(kernel, "my work");
  const ShellResult again = shell("grader init '我的 course'");
  CHECK(again.exit_code == 2);
  CHECK_THAT(again.err, has_text("exercises already exists"));
  CHECK(support::read_file(kernel) == "my work");
}

TEST_CASE("doctor tries each part, and says how to fix it") {
  const ScratchFolder folder;
  const ShellResult healthy = run_shell("grader doctor", folder.path());
  CHECK(healthy.exit_code == 0);
  CHECK_THAT(healthy.out, has_text("ok    nvcc") && has_text("ok    C++") && has_text("GPU"));

  const ShellResult sick = run_shell(
      "GRADER_NVCC=/no/nvcc GRADER_SANDBOX_WITHOUT=landlock,user grader doctor", folder.path());
  CHECK(sick.exit_code == 3);
  CHECK_THAT(sick.out, has_text("FAIL  nvcc") && has_text("cuda-nvcc"));
  CHECK_THAT(sick.out, has_text("note  sandbox    none") && has_text("Landlock"));
}

TEST_CASE(
    "where Landlock denies what it granted, study goes on with a note and class grading stops") {
  if (sandbox::probe_containment().landlock_version == 0) SKIP_TEST("no Landlock");
  const testing::ScratchCourse course;
  // A grant on a folder of links reaches none of its files, as on such a file system.
  const std::string build =
      support::shell_word(testing::grader_program().parent_path().parent_path());
  REQUIRE(course
              .run("mkdir bin class; cp " + build + "/bin/grader bin; cp -rs " + build +
                   "/{lib,share} .")
              .exit_code == 0);
  const ShellResult own = course.run("bin/grader check 01 --solution --backend sim");
  CHECK(own.exit_code == 0);
  CHECK_THAT(own.err, has_text("note: the sandbox is off"));
  CHECK(own.err.find("note:") == own.err.rfind("note:"));

  const ShellResult others =
      course.run("cp -r exercises class/ada; chmod 700 .; bin/grader class grade class");
  CHECK(others.exit_code == 3);
  CHECK_THAT(others.err,
             has_text("the sandbox is off") && has_text("has no sandbox for submissions"));
}

}  // namespace
}  // namespace warpschool::cli
