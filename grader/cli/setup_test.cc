#include "execution/sandbox/process.h"
#include "support/text.h"
#include "testing/catch.h"
#include "testing/paths.h"
#include "testing/shell.h"

namespace warpschool::cli {
namespace {

using support::ScratchFolder;
using testing::has_text;
using testing::run_shell;
using testing::ShellResult;

constexpr const char* kCondaProgram = R"(mkdir -p "$4/bin"; ln -s "$HOME/bin/g++" "$4/bin/nvcc")";
constexpr const char* kInEnvironment = "/.cache/warpschool/env-";

// ./grade in a checkout of its own, on a machine where every tool that it calls is a stand-in that
// logs the call.
class Machine {
 public:
  Machine() {
    for (const char* file : {"grade", "grader/setup.sh", "grader/setup_packages.sh",
                             "environment.yml", "CMakeLists.txt"}) {
      fs::create_directories((checkout() / file).parent_path());
      fs::copy_file(testing::source_dir() / file, checkout() / file);
    }
    run_shell(
        "mkdir bin; for tool in awk bash cat chmod cksum cmp cp cut env find flock grep ln mkdir "
        "mv nproc readlink rm script sed sha256sum sleep tail tee; do ln -s \"$(type -P $tool)\" "
        "bin; done",
        root());
    add("g++", "echo 12");
    add("uname", "echo x86_64");
    add("cmake", R"(build=$HOME/my\ course/build/release
if [[ $1 == -S ]]; then
  [[ -e $HOME/installed || $* == *PREFIX_PATH* ]] || exit 1
  mkdir -p "$build/bin"; : >"$build/build.ninja"
  echo "CMAKE_HOME_DIRECTORY:INTERNAL=$2" >"$build/CMakeCache.txt"
else
  echo '[1/2] Building CXX object'; sleep 0.1
  [[ ! -e $HOME/broken ]] || { echo 'main.cc: error: broken'; exit 1; }
  echo '[[ $1 != doctor ]] || exec cat "$HOME/healthy"' >"$build/bin/grader"
  echo 'echo "$GRADER_PROGRAM_NAME $* in ${GRADER_COURSE_DIR##*/}"; type -P nvcc; exit 1' >>"$build/bin/grader"
  chmod +x "$build/bin/grader"
fi)");
    support::write_file(root() / "healthy", "");
  }

  void add(const std::string& tool, const std::string& script) const {
    const fs::path file = root() / "bin" / tool;
    support::write_file(file, "#!/bin/bash\necho \"" + tool + " $*\" >>\"$HOME/calls\"\n" + script);
    fs::permissions(file, fs::perms::owner_all);
  }

  // Lets the machine have one of our own tools. False if we have none.
  bool lend(const std::string& tool) const {
    return run_shell("type -P " + tool + " && ln -s \"$(type -P " + tool + ")\" bin", root())
               .exit_code == 0;
  }

  ShellResult shell(const std::string& command) const {
    return run_shell(
        "unset MAMBA_EXE CONDA_EXE XDG_CACHE_HOME; export HOME=$PWD PATH=$PWD/bin "
        "GRADER_NVCC=$PWD/bin/nvcc SHELL=/bin/bash\n"
        "grade() { 'my course/grade' \"$@\"; }; : >calls\n" +
            command,
        root());
  }

  // Of the last shell.
  std::string calls() const { return support::read_file(root() / "calls"); }

  const fs::path& root() const { return folder_.path(); }
  fs::path checkout() const { return root() / "my course"; }

 private:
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

TEST_CASE("./grade turns to conda-forge when the machine's compilers will not do, and says why") {
  const Machine machine;
  const std::string obstacle =
      GENERATE("no nvcc was found", "unsupported GNU version",
               "has g++ 11, and the grader needs 12", "failed a trial in the sandbox");
  support::write_file(machine.root() / "installed", "");
  if (!obstacle.starts_with("no nvcc")) machine.add("nvcc", "");
  if (obstacle.ends_with("version")) machine.add("nvcc", "echo 'error: " + obstacle + "'; exit 1");
  if (obstacle.starts_with("has g++")) machine.add("g++", "echo 11");
  if (obstacle.ends_with("sandbox")) fs::remove(machine.root() / "healthy");
  const ShellResult stuck = machine.shell("grade list");
  CHECK(stuck.exit_code == 3);
  CHECK_THAT(stuck.err, has_text(obstacle) && has_text("add --yes"));

  machine.add("conda", kCondaProgram);
  CHECK_THAT(machine.shell("grade list").out, has_text(kInEnvironment));
  CHECK_THAT(machine.calls(), has_text("conda env create"));
  CHECK_THAT(machine.shell("grade list").out, has_text(kInEnvironment));
  CHECK(machine.calls().empty());
}

// Serves a stand-in for micromamba to one machine, from a port of this one.
class Mirror {
 public:
  Mirror(const Machine& machine, const std::string& platform)
      : machine_(machine),
        file_("www/2.9.0-0/micromamba-linux-" + platform),
        server_({.argv = {"bash", "-c",
                          "exec python3 -um http.server 0 -b 127.0.0.1 -d www >port 2>requests"},
                 .environment = sandbox::inherited_environment(),
                 .folder = machine.root(),
                 .policy = {.confined = false}}) {
    machine.add("served", kCondaProgram);
    fs::create_directories((machine.root() / file_).parent_path());
    fs::rename(machine.root() / "bin/served", machine.root() / file_);
    while (read("port").find(" (http") == std::string::npos) {
      REQUIRE_FALSE(server_.wait_for(std::chrono::milliseconds(10)));
    }
    url_ = "http://127.0.0.1:" + support::split(read("port"), ' ').at(5);
  }

  // Makes the checkout expect the stand-in's checksum for this platform, and for no other.
  void pin() const {
    const std::string platform = file_.substr(file_.rfind('-') + 1);
    machine_.shell("sum=$(sha256sum <" + file_ + "); sed -Ei \"s/(platform=" + platform +
                   " sum=)\\w{64}/\\1${sum%% *}/\" my*/grader/setup_packages.sh");
  }

  ShellResult shell(const std::string& command) const {
    return machine_.shell("export no_proxy=127.0.0.1 GRADER_MICROMAMBA_MIRROR=" + url_ + "\n" +
                          command);
  }

  ShellResult answer(const std::string& reply) const {
    return shell("script -qec 'my*/grade list' /dev/null <<<" + reply);
  }

  bool was_asked() const { return !read("requests").empty(); }

 private:
  std::string read(const char* name) const {
    return support::read_file_if_present(machine_.root() / name).value_or("");
  }

  const Machine& machine_;
  std::string file_;
  std::string url_;
  sandbox::Process server_;
};

TEST_CASE("./grade runs a downloaded micromamba only if its checksum is right") {
  const std::string tool = GENERATE("curl", "wget");
  const Machine machine;
  if (!machine.lend(tool)) SKIP_TEST("no " + tool);
  const Mirror mirror(machine, "64");
  const ShellResult wrong = mirror.shell("grade list --yes");
  CHECK(wrong.exit_code == 3);
  CHECK_THAT(wrong.err, has_text("wrong checksum"));
  CHECK_THAT(machine.calls(), !has_text("served"));
  CHECK_THAT(machine.shell("echo my*/build/*").out, !has_text("micromamba"));

  mirror.pin();
  const ShellResult missing = mirror.shell("GRADER_MICROMAMBA_MIRROR+=/gone grade list --yes");
  CHECK(missing.exit_code == 3);
  CHECK_THAT(missing.err, has_text("404") && has_text("could not download http://127.0.0.1"));

  CHECK_THAT(mirror.shell("grade list --yes").out, has_text(kInEnvironment));
  CHECK_THAT(machine.calls(), has_text("served env create"));
  // It is kept, so a changed environment needs no question and no download.
  const ShellResult later =
      mirror.shell("rm -r www; echo >>my*/environment.yml; : >my*/CMakeLists.txt; grade list");
  CHECK_THAT(later.out, has_text(kInEnvironment));
  CHECK_THAT(machine.calls(), has_text("served env create"));
}

TEST_CASE("./grade downloads nothing without a yes, and installs curl if it has no way to") {
  const Machine machine;
  if (!machine.lend("curl")) SKIP_TEST("no curl");
  machine.add("uname", "echo aarch64");
  const Mirror mirror(machine, "aarch64");
  mirror.pin();
  CHECK(mirror.shell("grade list <<<y").exit_code == 3);  // No terminal.
  const ShellResult declined = mirror.answer("n");
  CHECK(declined.exit_code == 3);
  CHECK_THAT(declined.out,
             has_text("micromamba-linux-aarch64? [Y/n]") && has_text("nothing was downloaded"));

  const ShellResult helpless = mirror.shell("mv bin/curl .; grade list --yes");
  CHECK(helpless.exit_code == 3);
  CHECK_THAT(helpless.err, has_text("needs curl or wget"));
  CHECK_FALSE(mirror.was_asked());

  machine.add("sudo", "exec env \"$@\"");
  machine.add("true", "");
  machine.add("apt-get", R"([[ $* != *install*curl* ]] || mv "$HOME/curl" "$HOME/bin")");
  CHECK_THAT(mirror.answer("$'y\\ny'").out, has_text(kInEnvironment));
  CHECK(mirror.was_asked());
}

}  // namespace
}  // namespace warpschool::cli
