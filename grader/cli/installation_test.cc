#include "support/text.h"
#include "testing/catch.h"
#include "testing/edition.h"
#include "testing/paths.h"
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
  const ShellResult solved = shell("cd '我的 course' && grader check 01 --solution --backend sim");
  INFO(solved.out << solved.err);
  CHECK(solved.exit_code == 0);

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

// ./grade in a checkout of its own, on a machine where every tool that it calls is a stand-in that
// logs the call.
class Machine {
 public:
  Machine() {
    for (const char* file : {"grade", "grader/setup.sh", "environment.yml", "CMakeLists.txt"}) {
      fs::create_directories((checkout() / file).parent_path());
      fs::copy_file(testing::source_dir() / file, checkout() / file);
    }
    run_shell(
        "mkdir bin; for tool in awk bash cat chmod cksum cmp cp cut env find flock grep ln mkdir "
        "mv nproc "
        "readlink rm sed sleep tail tee; do ln -s \"$(type -P $tool)\" bin; done",
        root());
    add("g++", "");
    add("cmake", R"(build=$HOME/my\ course/build/release
if [[ $1 == -S ]]; then
  [[ -e $HOME/installed || $* == *PREFIX_PATH* ]] || exit 1
  mkdir -p "$build/bin"; : >"$build/build.ninja"
  echo "CMAKE_HOME_DIRECTORY:INTERNAL=$2" >"$build/CMakeCache.txt"
else
  echo '[1/2] Building CXX object'; sleep 0.1
  [[ ! -e $HOME/broken ]] || { echo 'main.cc: error: broken'; exit 1; }
  echo 'echo "$GRADER_PROGRAM_NAME $* in ${GRADER_COURSE_DIR##*/}"; type -P nvcc; exit 1' >"$build/bin/grader"
  chmod +x "$build/bin/grader"
fi)");
  }

  void add(const std::string& tool, const std::string& script) const {
    const fs::path file = root() / "bin" / tool;
    support::write_file(file, "#!/bin/bash\necho \"" + tool + " $*\" >>\"$HOME/calls\"\n" + script);
    fs::permissions(file, fs::perms::owner_all);
  }

  ShellResult shell(const std::string& command) const {
    return run_shell(
        "unset MAMBA_EXE CONDA_EXE XDG_CACHE_HOME; export HOME=$PWD PATH=$PWD/bin "
        "GRADER_NVCC=$PWD/bin/nvcc\n"
        "grade() { 'my course/grade' \"$@\"; }; : >calls\n" +
            command,
        root());
  }

  // Of the last shell.
  std::string calls() const { return support::read_file(root() / "calls"); }

 private:
  const fs::path& root() const { return folder_.path(); }
  fs::path checkout() const { return root() / "my course"; }

  ScratchFolder folder_;
};

TEST_CASE("./grade installs what is missing, builds once, and again after a change") {
  const Machine machine;
  machine.add("nvcc", "");
  machine.add("sudo", "exec env \"$@\"");
  machine.add("true", "");
  machine.add("dpkg-query", "[[ $* == *libfmt-dev ]] || echo installed");
  machine.add("apt-get", ": >\"$HOME/installed\"");
  const ShellResult first =
      machine.shell("grade --yes check 01 >other & grade --yes check 01; wait");
  CHECK_THAT(first.out, has_text("./grade check --yes 01 in my course\n") && !has_text("building"));
  CHECK_THAT(first.err, has_text("building 50%"));
  CHECK_THAT(machine.calls(), has_text("--no-install-recommends libfmt-dev\n"));
  CHECK(machine.calls().find("--build") == machine.calls().rfind("--build"));

  const ShellResult fresh = machine.shell("grade list");
  CHECK(fresh.exit_code == 1);
  CHECK(fresh.err.empty());
  CHECK(machine.calls().empty());

  const ShellResult broken = machine.shell(": >broken; : >'my course/grader/new.cc'; grade list");
  CHECK(broken.exit_code == 3);
  CHECK_THAT(broken.err, has_text("main.cc: error: broken"));
  CHECK_THAT(machine.shell("rm broken; grade list").out, has_text("./grade list"));
  CHECK_THAT(machine.calls(), has_text("--target grader") && !has_text("-S"));
}

TEST_CASE("./grade turns to conda-forge without an nvcc that works, or says what to install") {
  const Machine machine;
  const bool has_nvcc = GENERATE(false, true);
  if (has_nvcc) machine.add("nvcc", "echo 'error: unsupported GNU version'; exit 1");
  const ShellResult stuck = machine.shell("grade list");
  CHECK(stuck.exit_code == 3);
  CHECK_THAT(stuck.err, has_text(has_nvcc ? "unsupported GNU version" : "no nvcc was found") &&
                            has_text("install micromamba") && has_text("libfmt-dev"));

  machine.add("conda", R"(mkdir -p "$4/bin"; ln -s "$HOME/bin/g++" "$4/bin/nvcc")");
  CHECK_THAT(machine.shell("grade list").out, has_text("/.cache/warpschool/env-"));
  CHECK_THAT(machine.calls(), has_text("conda env create"));
  CHECK_THAT(machine.shell("grade list").out, has_text("/.cache/warpschool/env-"));
  CHECK(machine.calls().empty());
}

}  // namespace
}  // namespace warpschool::cli
