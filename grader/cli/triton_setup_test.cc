#include "testing/catch.h"
#include "testing/shell.h"

namespace warpschool::cli {
namespace {

using testing::has_text;

// It describes itself as the probe would, and fails to do anything else.
constexpr const char* kMicromamba = R"(#!/bin/bash
echo "${6##*/}" >>"$HOME/calls"
mkdir -p "$4/bin"
cat >"$4/bin/python3" <<END
#!/bin/bash
[[ \$3 == probe ]] && echo triton_version=3.9.1 && { [[ $6 != *torch.yml ]] || echo torch=/; }
END
chmod +x "$4/bin/python3"
)";

TEST_CASE("the first Triton command installs what the script needs, and only when it may") {
  const support::ScratchFolder home;
  support::write_file(home.path() / "bin/micromamba", kMicromamba);
  support::write_file(home.path() / "plain.py", "import triton  # and not torch\n");
  support::write_file(home.path() / "tensors.py", "import triton, torch\n");
  const auto run = [&](const std::string& command) {
    return testing::run_shell(
        "chmod +x bin/micromamba; ln -sf $(type -P bash cat chmod cmp cp dirname flock grader "
        "mkdir rm) bin; "
        "unset XDG_CACHE_HOME VIRTUAL_ENV CONDA_PREFIX; "
        "export HOME=$PWD PATH=$PWD/bin GRADER_PYTHON= GRADER_CACHE_DIR=$PWD/cache; " +
            command,
        home.path());
  };
  const auto calls = [&] {
    return support::read_file_if_present(home.path() / "calls").value_or("");
  };

  const testing::ShellResult unasked = run("grader run plain.py");
  CHECK(unasked.exit_code == 3);
  CHECK_THAT(unasked.err, has_text("doctor --triton --yes"));
  CHECK_THAT(run("GRADER_PYTHON=/bin/false grader run plain.py --yes").err,
             has_text("GRADER_PYTHON is /bin/false"));
  CHECK(calls().empty());

  CHECK_THAT(run("grader run plain.py --yes").err,
             has_text(".cache/warpschool/triton/bin/python3"));
  run("grader run plain.py --yes");
  CHECK(calls() == "triton.yml\n");
  run("grader run tensors.py --yes; grader run tensors.py --yes");
  CHECK(calls() == "triton.yml\ntriton-torch.yml\n");

  CHECK(run("grader run plain.py tensors.py").exit_code == 2);
  CHECK(run("grader run plain.py -D N=1").exit_code == 2);
}

}  // namespace
}  // namespace warpschool::cli
