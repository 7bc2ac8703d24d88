#include <fmt/format.h>

#include <algorithm>

#include "report/wording.h"
#include "results/json.h"
#include "support/text.h"
#include "testing/catch.h"
#include "testing/corpus_run.h"
#include "testing/marks.h"
#include "testing/paths.h"
#include "testing/shell.h"

namespace warpschool::cli {
namespace {

using results::FindingKind;
using testing::check_correct;
using testing::check_mistake;
using testing::for_each_program;
using testing::has_text;
using testing::programs;
using testing::run;
using testing::Run;
using testing::run_on_any_cores;

TEST_CASE("corpus: mistakes with addresses") {
  for_each_program("mistakes", {"out-of-bounds", "misaligned", "invalid-pointer"}, check_mistake);
}

TEST_CASE("corpus: mistakes with order") {
  for_each_program("mistakes", {"race", "barrier-divergence", "timeout"}, check_mistake);
}

TEST_CASE("corpus: mistakes with values and calls") {
  for_each_program("mistakes", {"uninitialized-read", "assert", "api-error", "invalid-launch"},
                   check_mistake);
}

TEST_CASE("corpus: correct programs are not accused") {
  for_each_program("features", {""}, check_correct);
}

TEST_CASE("corpus: Hopper's programs run with --arch sm_90a") {
  for (const fs::path& file : fs::directory_iterator(programs() / "hopper"))
    check_correct(file, run_on_any_cores("--arch sm_90a hopper/" + file.filename().string()));
  CHECK(run("--arch sm_90a host/hopper_errors.cu --nvcc-flag=-lcuda").out ==
        support::read_file(programs() / "host/hopper_errors.txt"));
  CHECK_THAT(testing::run_shell("grader run --arch sm_70 host/mistakes.cu", programs()).err,
             has_text("the simulator has sm_80 and sm_90a"));
}

TEST_CASE("corpus: counters equal those of Nsight Compute") {
  const Run result = run_on_any_cores("counters/access_patterns.cu --profile");
  const std::vector<std::string> rows =
      support::split_lines(support::read_file(programs() / "counters/access_patterns.csv"));
  const std::vector<std::string> names = support::split(rows.at(0), ',');
  REQUIRE(result.execution.launches.size() == rows.size() - 1);
  for (size_t row = 1; row < rows.size(); ++row) {
    const std::vector<std::string> cells = support::split(rows[row], ',');
    const results::Launch& launch = result.execution.launches[row - 1];
    for (size_t column = 1; column < names.size(); ++column) {
      INFO(cells[0] << ": " << names[column]);
      CHECK(std::to_string(launch.counters[results::counter_named(names[column]).value()]) ==
            cells.at(column));
    }
    CHECK_THAT(result.err, has_text("\n" + launch.kernel + ": "));
  }
}

TEST_CASE("run accuses no correct use of the runtime") {
  const Run result = run("host/runtime_tour.cu");
  check_correct({}, result);
  CHECK_THAT(result.err, has_text("note: event times are not GPU times"));
  // Those of the three errors that it provokes.
  CHECK(result.execution.findings.size() == 3);
}

TEST_CASE("run takes Thrust and CUB as they are") { check_correct({}, run("host/libraries.cu")); }

TEST_CASE("the runtime returns the errors that a GPU's does") {
  const testing::ShellResult result = testing::run_shell(
      "./runtime_errors.sh grader run runtime_errors.cu --", programs() / "host");
  const std::string version = result.out.substr(0, result.out.find('\n'));
  const std::vector<std::string> expected = support::split_lines(
      support::read_file(programs() / fmt::format("host/runtime_errors.{}.txt", version)));
  const std::vector<std::string> got = support::split_lines(result.out);
  REQUIRE(got.size() == expected.size());
  for (size_t i = 0; i < got.size(); ++i) CHECK(got[i] == expected[i]);
}

TEST_CASE("a long loop runs to its end, and a terminal shows that it is running") {
  const support::ScratchFolder folder;
  support::write_file(folder.path() / "long.cu", R"(#include <unistd.h>
#include <cstdio>
__global__ void bump(float* values, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) values[i % 64] += 1;
}
int main(int argc, char**) {
  float* values;
  cudaMalloc(&values, 256);
  cudaMemset(values, 0, 256);
  if (argc > 1) usleep(1100000);
  bump<<<1, 1>>>(values, 8000000);
  puts("ok");
})");
  const auto shown = testing::run_shell(
      "TERM=xterm script -qec 'grader run long.cu -- wait' /dev/null", folder.path());
  CHECK(shown.exit_code == 0);
  CHECK_THAT(shown.out, has_text("launch 1, bump: 0 of 1 block, "));
  CHECK_THAT(shown.out, has_text("\033[Kok"));

  const Run stopped = run("long.cu --max-instructions 1000000", folder.path());
  REQUIRE(stopped.execution.findings.size() == 1);
  CHECK(stopped.execution.findings[0].line == 4);
  CHECK(report::worded(stopped.execution.findings[0]).message ==
        "this loop is too long for the simulator's limit");
  CHECK(stopped.err.find("launch 1") == std::string::npos);
}

TEST_CASE("run passes on arguments, input, output, files and failure") {
  const support::ScratchFolder folder;
  support::write_file(folder.path() / "inc/twice.h", "int twice(int);\n");
  support::write_file(folder.path() / "twice.cu", "int twice(int x) { return FACTOR * x; }\n");
  support::write_file(folder.path() / "main.cu", R"(#include <cstdio>
#include "twice.h"
int main(int argc, char** argv) {
  int x = 0;
  if (scanf("%d", &x) == 1) printf("%d\n", twice(x));
  fputs("kept", fopen(argv[1], "w"));
  fputs("aside\n", stderr);
  return argc == 2 ? 0 : 7;
})");
  const std::string command = "main.cu twice.cu -I inc -D FACTOR=2 -- 'a file'";
  const Run passed = run(command + " <<<21", folder.path());
  CHECK(passed.exit_code == 0);
  CHECK(passed.out == "42\n");
  CHECK(passed.err == "aside\n");
  CHECK(support::read_file(folder.path() / "a file") == "kept");
  const Run failed = run(command + " more", folder.path());
  CHECK(failed.exit_code == 1);
  CHECK_THAT(failed.err, has_text("the application exited with code 7"));
}

TEST_CASE("run explains what keeps a program from starting, and still writes its report") {
  const support::ScratchFolder folder;
  support::write_file(folder.path() / "typo.cu", "int main() {\n  return zero;\n}\n");
  support::write_file(folder.path() / "blas.cu",
                      "extern \"C\" int cublasStrsm_v2(void*);\n"
                      "int main() { return cublasStrsm_v2(nullptr); }\n");
  const Run typo = run("typo.cu", folder.path());
  CHECK(typo.exit_code == 1);
  CHECK(typo.execution.findings.at(0).kind == FindingKind::kCompileError);
  CHECK(typo.execution.findings.at(0).line == 2);

  const Run blas = run("blas.cu --nvcc-flag -lcublas", folder.path());
  CHECK(blas.exit_code == 1);
  REQUIRE(blas.execution.findings.size() == 1);
  CHECK(blas.execution.findings[0].kind == FindingKind::kUnsupported);
  CHECK(report::worded(blas.execution.findings[0]).message ==
        "the simulator does not support this part of cuBLAS (`cublasStrsm`)");

  for (const std::string arguments : {"", "absent.cu", "typo.cu --backend cpu", "typo.cu 256"}) {
    INFO(arguments);
    CHECK(run(arguments, folder.path()).exit_code == 2);
  }
  const auto shell = [&](const std::string& line) {
    return testing::run_shell(line, folder.path());
  };
  CHECK(shell("grader run --report blas.cu typo.cu").exit_code == 2);
  const testing::ShellResult no_card =
      shell("CUDA_VISIBLE_DEVICES= grader run typo.cu --backend gpu");
  CHECK(no_card.exit_code == 3);
  CHECK_THAT(no_card.err, has_text("GPU"));
}

}  // namespace
}  // namespace warpschool::cli
