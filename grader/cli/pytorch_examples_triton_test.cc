// The two programs of docs/pytorch.md.
#include <fmt/format.h>

#include "support/text.h"
#include "testing/catch.h"
#include "testing/paths.h"
#include "testing/python.h"
#include "testing/shell.h"

namespace warpschool::cli {
namespace {

using testing::has_text;

constexpr const char* kTritonOperator = "docs/pytorch/triton_operator.py";
constexpr const char* kNoPython = "no Python with Triton and PyTorch";

auto python_with_torch() { return testing::find_python(toolchain::Packages::kTritonAndTorch); }

TEST_CASE("the Triton operator has PyTorch's gradients, and trains its layer") {
  if (!python_with_torch()) SKIP_TEST(kNoPython);
  const testing::ShellResult result =
      testing::run_shell(fmt::format("grader run {}", kTritonOperator), testing::source_dir());
  INFO(result.err);
  CHECK(result.exit_code == 0);
  CHECK_THAT(result.out, has_text("the gradients match") && has_text("step 60"));
}

TEST_CASE("the Triton operator overruns a gradient that is not contiguous") {
  if (!python_with_torch()) SKIP_TEST(kNoPython);
  const support::ScratchFolder scratch;
  support::write_file(
      scratch.path() / "careless.py",
      support::replace_all(support::read_file(testing::source_dir() / kTritonOperator),
                           "out_grad = out_grad.contiguous()", ""));
  const testing::ShellResult result = testing::run_shell("grader run careless.py", scratch.path());
  CHECK(result.exit_code == 1);
  CHECK_THAT(result.err, has_text("past the end") && has_text("out_grad"));
}

TEST_CASE("lesson 15's CUDA kernel is a PyTorch operator") {
  constexpr int kSkipped = 77;
  const auto python = python_with_torch();
  if (!python) SKIP_TEST(kNoPython);
  const testing::ShellResult result = testing::run_shell(
      fmt::format("{} docs/pytorch/cuda_operator.py solutions/15-softmax/kernel.cu",
                  support::shell_word(python->program)),
      testing::source_dir());
  if (result.exit_code == kSkipped) SKIP_TEST("PyTorch finds no GPU");
  INFO(result.err);
  CHECK(result.exit_code == 0);
  CHECK_THAT(result.out, has_text("the gradients match"));
}

}  // namespace
}  // namespace warpschool::cli
