// Each tuned kernel beside CUB or cuBLAS, at the sizes of docs/performance.md.
#include <benchmark/benchmark.h>

#include <utility>

#include "problems.h"

namespace {

constexpr int kElements = 1 << 27;
constexpr int kSide = 8192;
constexpr Shape kCube{4096, 4096, 4096};
constexpr Heads kHeads{64, 4096, 128};
constexpr int kWarmUps = 3;
constexpr int kSamples = 100;
constexpr size_t kStride = 1009;  // A prime, so that the verified results fall in every column.
constexpr size_t kLongStride = 10007;  // Another, for results that are dear to verify.

bool all_right = true;

void measure(benchmark::State& state, const Problem& problem) {
  if (const std::string mistake = problem.mistake(problem.flops > 0 ? kLongStride : kStride);
      !mistake.empty()) {
    all_right = false;
    state.SkipWithError(mistake.c_str());
    return;
  }
  for (int i = 0; i < kWarmUps; ++i) problem.launch();
  for (auto _ : state) {
    start_timer();
    problem.launch();
    state.SetIterationTime(stop_timer());
  }
  const auto [name, amount] =
      problem.flops > 0 ? std::pair{"flops", problem.flops} : std::pair{"bytes", problem.bytes};
  state.counters[name] = {amount, benchmark::Counter::kIsIterationInvariantRate};
}

// The problem is made only if its benchmark runs.
template <class Make, class... Arguments>
void add(const std::string& name, Make make, Arguments... arguments) {
  const auto run = [=](benchmark::State& state) {
    measure(state, make(arguments..., /*shift=*/0));
  };
  benchmark::RegisterBenchmark(name.c_str(), run)
      ->UseManualTime()
      ->Iterations(kSamples)
      ->Unit(benchmark::kMicrosecond);
}

void add_attention(const std::string& name, Attention* entry) {
  add(name + "/full", attention_problem, entry, kHeads, /*causal=*/false, /*spread=*/2.0f);
  add(name + "/causal", attention_problem, entry, kHeads, /*causal=*/true, /*spread=*/2.0f);
}

void add_benchmarks() {
  add("fill/tuned", fill_problem, launch_fill, kElements);
  add("fill/cub", fill_problem, cub_fill, kElements);
  add("add/tuned", add_problem, launch_add, kElements);
  add("add/cub", add_problem, cub_add, kElements);
  add("add_odd/tuned", add_problem, launch_add, kElements - 1);
  add("add_odd/cub", add_problem, cub_add, kElements - 1);
  add("silu/tuned", silu_problem, launch_silu, kElements);
  add("silu/cub", silu_problem, cub_silu, kElements);
  add("fused/tuned", fused_problem, launch_fused, kElements);
  add("fused/cub", fused_problem, cub_fused, kElements);
  add("transpose/tuned", transpose_problem, launch_transpose, kSide, kSide);
  add("transpose/cublas", transpose_problem, cublas_transpose, kSide, kSide);
  add("transpose/copy", copy_problem, device_copy, kSide * kSide);
  add("sum/tuned", sum_problem, launch_sum, kElements);
  add("sum/cub", sum_problem, cub_sum, kElements);
  for (const int cols : {781, 1024, 4096, 12672, 32768}) {
    add("softmax_" + std::to_string(cols) + "/tuned", softmax_problem, kElements / cols, cols);
  }
  add("rmsnorm/tuned", rmsnorm_problem, kElements / 4096, 4096);
  add("matmul/tuned", matmul_problem, launch_matmul, kCube);
  add("matmul/cublas", matmul_problem, cublas_matmul, kCube);
  add("matmul_half/tuned", matmul_half_problem, launch_matmul_half, kCube, /*with_bias=*/false);
  add("matmul_half/cublas", matmul_half_problem, cublas_matmul_half, kCube, /*with_bias=*/false);
  add_attention("attention", launch_attention);
#ifdef WITH_HOPPER
  add("matmul_half/wgmma", matmul_half_problem, launch_matmul_wgmma, kCube, /*with_bias=*/false);
  add_attention("attention_wgmma", launch_attention_wgmma);
#endif
}

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  add_benchmarks();
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return all_right ? 0 : 1;
}
