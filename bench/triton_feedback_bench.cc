// How long a student waits for a verdict on lesson 01 in Triton, against a fresh Python that only
// compiles the same kernel. They take turns, so that a busy machine slows them all.

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <thread>

#include "execution/toolchain/python.h"
#include "support/text.h"
#include "testing/paths.h"
#include "testing/terminal.h"
#include "timed_command.h"

namespace warpschool {
namespace {

constexpr int kRounds = 5;
constexpr const char* kKernel = "exercises/01-fill/kernel.py";
constexpr const char* kEndOfVerdict = "quit";
constexpr const char* kCompileOnly = R"(
import triton, kernel
from triton.backends.compiler import GPUTarget
types = {"out": "*fp32", "value": "fp32", "n": "i32", "BLOCK_SIZE": "constexpr"}
source = triton.compiler.ASTSource(kernel.fill, types, {"BLOCK_SIZE": kernel.BLOCK_SIZE})
triton.compile(source, target=GPUTarget("cuda", 80, 32))
)";

// A right answer with other tokens for each `count`.
std::string edited(const std::string& starter, size_t count) {
  return support::replace_all(
      starter, "______",
      fmt::format("tl.program_id(0) * BLOCK_SIZE + tl.arange(0, BLOCK_SIZE) + {} * 0", count));
}

void triton_feedback(benchmark::State& state) {
  const toolchain::Python python = toolchain::find_python(testing::shared_cache_dir());
  const testing::ScratchCourse course({"01-fill"});
  const support::ScratchFolder scratch;
  const fs::path& folder = scratch.path();
  const std::vector<std::string> compile{"env",
                                         "TRITON_CACHE_DIR=" + (folder / "triton").string(),
                                         "TRITON_PTXAS_PATH=" + python.ptxas.string(),
                                         python.program,
                                         "-Bc",
                                         kCompileOnly};
  const std::vector<std::string> check{testing::grader_program(),
                                       "check",
                                       "01",
                                       "--file=kernel.py",
                                       "--backend=sim",
                                       "--json",
                                       "--course=" + course.root().string()};
  const std::string starter = course.read(kKernel);
  Times first;
  Times bare;
  Times checked;
  std::vector<double> watched;
  support::write_file(folder / "kernel.py", edited(starter, 0));
  course.write(kKernel, edited(starter, 0));
  time_command(compile, folder, first);
  time_command(check, folder, first);
  testing::Terminal watch(course, "NO_COLOR=1 exec grader watch 01 --triton --backend sim");
  watch.until(kEndOfVerdict);
  while (state.KeepRunning()) {
    // Nobody edits sooner, and until then `watch` is getting ready, which would slow the others.
    std::this_thread::sleep_for(std::chrono::seconds(2));
    const std::string text = edited(starter, watched.size() + 1);
    support::write_file(folder / "kernel.py", text);
    time_command(compile, folder, bare);
    time_command(check, folder, checked);

    const auto saved = std::chrono::steady_clock::now();
    course.write(kKernel, text);
    const std::string verdict = watch.until(kEndOfVerdict);
    watched.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - saved).count());
    if (verdict.find("error") != std::string::npos) throw support::ToolError(verdict);
    state.SetIterationTime(watched.back());
  }
  state.counters["compile_s"] = median_of(bare.wall);
  state.counters["watch"] = median_of(watched) / median_of(bare.wall);
  state.counters["check"] = median_of(checked.wall) / median_of(bare.wall);
  state.counters["check_cpu"] = median_of(checked.cpu) / median_of(bare.cpu);
}

BENCHMARK(triton_feedback)->Iterations(kRounds)->UseManualTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace warpschool
