// Times each step from lesson 19's solution to cuBLAS, at 4096 cubed: see docs/performance.md.
#include <algorithm>
#include <vector>

#include "../harness/problems.h"
#include "matmul_half_step.cuh"

#ifdef WITH_LESSON_19
extern "C" MatmulHalf lesson_matmul_half;
#endif

namespace {

constexpr Shape kShape{4096, 4096, 4096};
constexpr int kRounds = 101;
constexpr size_t kCheckedOneIn = 10007;

struct Contender {
  Contender(const char* name, MatmulHalf* entry)
      : name(name), problem(matmul_half_problem(entry, kShape, false, 0)) {}

  const char* name;
  Problem problem;
  std::vector<double> seconds;
};

std::vector<Contender> contenders() {
  return {
#ifdef WITH_LESSON_19
      {"lesson 19's solution", lesson_matmul_half},
#endif
      {"cp.async", steps::launch<steps::AsyncCopies>},
      {"tiles of 128", steps::launch<steps::LargeTiles>},
      {"four stages", steps::launch<steps::FourStages>},
      {"wide stores", steps::launch<steps::WideStores>},
      {"fragments read ahead", steps::launch<steps::ReadsAhead>},
      {"tiles of 256 x 128", steps::launch<steps::TallTiles>},
      {"B's fragments in pairs", steps::launch<steps::PairsOfB>},
      {"blocks in bands", steps::launch<steps::Bands>},
      {"swizzled tiles", steps::launch<steps::Swizzled>},
      {"matmul_half.cu", launch_matmul_half},
#ifdef WITH_HOPPER
      {"hopper/matmul_wgmma.cu", launch_matmul_wgmma},
#endif
      {"cuBLAS", cublas_matmul_half}};
}

}  // namespace

int main() {
  std::vector<Contender> all = contenders();
  for (const Contender& each : all) {
    const std::string mistake = each.problem.mistake(kCheckedOneIn);
    if (mistake.empty()) continue;
    std::fprintf(stderr, "%s: %s\n", each.name, mistake.c_str());
    return 1;
  }
  for (int round = 0; round < kRounds; ++round) {
    for (Contender& each : all) {
      start_timer();
      each.problem.launch();
      each.seconds.push_back(stop_timer());
    }
  }
  cudaDeviceProp card;
  cudaGetDeviceProperties(&card, 0);
  std::printf("%s, TFLOP/s\n", card.name);
  for (Contender& each : all) {
    std::sort(each.seconds.begin(), each.seconds.end());
    std::printf("%-24s %6.1f\n", each.name, each.problem.flops / each.seconds[kRounds / 2] / 1e12);
  }
}
