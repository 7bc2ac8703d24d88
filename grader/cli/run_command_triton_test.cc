#include "support/text.h"
#include "testing/catch.h"
#include "testing/corpus_run.h"
#include "testing/marks.h"
#include "testing/python.h"

namespace warpschool::cli {
namespace {

using results::Finding;
using results::FindingKind;
using testing::has_text;
using testing::run;
using testing::Run;

bool has_torch() { return testing::find_python(toolchain::Packages::kTritonAndTorch).has_value(); }

void check_clean(const fs::path& file, const Run& result) {
  testing::check_correct(file, result);
  INFO(result.err);
  CHECK(result.execution.findings.empty());
}

TEST_CASE("corpus: mistakes in Triton scripts") {
  if (!has_torch()) SKIP_TEST("there is no Triton with PyTorch");
  testing::for_each_program("scripts/mistakes", {""}, testing::check_mistake);
}

TEST_CASE("corpus: correct Triton scripts are not accused") {
  if (!has_torch()) SKIP_TEST("there is no Triton with PyTorch");
  testing::for_each_program("scripts/features", {""}, check_clean);
  for (const char* arguments : {"scripts/language.py", "scripts/language.py --arch sm_90a",
                                "scripts/hopper.py --arch sm_90a"}) {
    INFO(arguments);
    check_clean({}, run(arguments));
  }
}

TEST_CASE("a script finds CUDA in PyTorch, and is given no time") {
  if (!has_torch()) SKIP_TEST("there is no Triton with PyTorch");
  const Run result = run("scripts/pytorch.py");
  check_clean({}, result);
  CHECK(result.out == "nan ms nan ms\nok\n");
  CHECK_THAT(result.err, has_text("the simulator gives no GPU times"));
}

struct Expected {
  std::string name;
  FindingKind kind;
  std::string words;
};

TEST_CASE("a finding in a script is on the user's line, in Triton's words") {
  if (!has_torch()) SKIP_TEST("there is no Triton with PyTorch");
  using enum FindingKind;
  for (const auto& [name, kind, words] : std::vector<Expected>{
           {"view", kOutOfBounds, "past the end of `x.storage` (128 float32 values)"},
           {"tuned", kOutOfBounds, "in the autotuner's trial of BLOCK=256"},
           {"table", kOutOfBounds, "past the end of `tensor_of_line_"},
           {"half_written", kUninitializedRead, "first by program 0, at x[64]"},
           {"tail", kUninitializedRead, "PyTorch uses 36 elements of a kernel's `out`"},
           {"cpu", kInvalidPointer, "the tensor for `x` is on the device \"cpu\""},
           {"shift", kRace, "The elements of a tile are spread over threads"},
           {"count", kRace, "by program 1"},
           {"ticket", kRace, "Each thread of a program loads this scalar"},
           {"misspelt", kCompileError, "Triton cannot compile this: valeu is not defined"},
           {"graph", kUnsupported, "does not support this part of PyTorch"},
           {"endless", kTimeout, "Python code has reached its limit of CPU time"}}) {
    const Run result =
        run("findings.py --max-host-seconds 2 -- " + name, testing::programs() / "scripts");
    INFO(name << result.err);
    REQUIRE(result.execution.findings.size() == 1);
    const Finding& finding = result.execution.findings[0];
    const std::string source = support::read_file(testing::programs() / "scripts" / finding.file);
    CHECK(finding.kind == kind);
    CHECK(finding.is_error() == (name != "ticket" && name != "tail"));
    CHECK(testing::marked_lines(source, name) == std::vector{finding.line});
    CHECK_THAT(result.err, has_text(words) && !has_text("Traceback"));
  }
  CHECK_THAT(run("scripts/findings.py -- tested").err,
             has_text("AssertionError") && has_text("nothing has written"));
  CHECK_THAT(run("scripts/findings.py -- exit").err,
             has_text("the application exited with code 7"));
}

TEST_CASE("doctor --triton tries a kernel") {
  if (!has_torch()) SKIP_TEST("there is no Triton with PyTorch");
  const testing::ShellResult result =
      testing::run_shell("grader doctor --triton", testing::programs());
  CHECK(result.exit_code == 0);
  CHECK_THAT(result.out, has_text("ok    Triton") && has_text("ok    PyTorch"));
}

}  // namespace
}  // namespace warpschool::cli
