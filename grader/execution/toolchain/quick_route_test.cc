#include <algorithm>

#include "execution/toolchain/build.h"
#include "execution/toolchain/toolchain.h"
#include "support/text.h"
#include "testing/catch.h"
#include "testing/compiled_ptx.h"
#include "testing/paths.h"
#include "testing/scoped.h"

namespace warpschool::toolchain {
namespace {

Compiled split(const std::string& text, Route route = Route::kQuick) {
  return Toolchain(testing::shared_cache_dir(), route).split_library({"my.cu", text}).finish();
}

std::string source_with(const std::string& body) {
  return "template <int kTimes>\n__global__ void power(float* x, int n) {\n" + body +
         "\n}\nextern \"C\" void launch(float* x) {\n  int spare;\n  power<2><<<1, 32>>>(x, "
         "3);\n}\n";
}

TEST_CASE(
    "an edit in device code gives what the full compile gives, and keeps the host's library") {
  const Compiled before = split(source_with("*x = 1;"));
  // Which overloads these calls find depends on the system's headers as much as on CUDA's.
  const std::string edited = source_with(R"(  int unused;
  x[0] = pow(x[1], kTimes) + sqrt(x[n]) + abs(x[2]) + max(x[3], 1.0) + isnan(x[4]) + std::exp(x[5]);
  atomicAdd(x, __shfl_down_sync(~0u, x[6], 1) + INFINITY);)");
  const Compiled quick = split(edited);
  const Compiled full = split(edited, Route::kFull);
  REQUIRE(quick.route == Route::kQuick);
  REQUIRE(full.route == Route::kFull);
  CHECK(quick.file == before.file);
  const auto launch = std::ranges::find(before.host_lines, 7) - before.host_lines.begin();
  CHECK(quick.host_lines.at(launch) == 9);
  CHECK(testing::comparable_ptx(quick.ptx) == testing::comparable_ptx(full.ptx));
  CHECK(quick.kernels == full.kernels);
  CHECK(quick.findings == full.findings);
  CHECK(quick.findings.size() == 2);
}

TEST_CASE("whatever goes wrong on the quick route is left to the full one") {
  const Compiled refused = split(
      "constexpr float kWeights[] = {1, 2};\n"
      "__global__ void k(float* x) { for (int i = 0; i < 2; ++i) x[i] = kWeights[i]; }\n");
  CHECK(refused.route == Route::kFull);
  CHECK(refused.findings.at(0).line == 2);
  CHECK_FALSE(refused.succeeded());

  const Compiled undefined = split("int absent();\nint call() { return absent(); }\n");
  CHECK(undefined.route == Route::kFull);
  CHECK(undefined.succeeded());
}

TEST_CASE("a switch forces the full route") {
  for (const auto& [value, route] : {std::pair("1", Route::kFull), std::pair("0", Route::kQuick)}) {
    const testing::ScopedVariable full("GRADER_FULL_COMPILE", value);
    CHECK(default_route() == route);
  }
}

TEST_CASE("builds that want one result at the same moment make it once, in whatever order") {
  const support::ScratchFolder folder;
  const Cache cache(folder.path());
  const Recipe recipe{
      .argv = {"/bin/sh", "-c", "echo $$ >\"$1\""}, .output = "number", .staged = {{"input", ""}}};
  Build first(recipe, cache);
  Build second(recipe, cache);
  CHECK(second.finish().from_cache);
  CHECK_FALSE(first.finish().from_cache);

  Recipe other = recipe;
  other.output = "other";
  auto cancelled = std::make_unique<Build>(other, cache);
  Build heir(other, cache);
  cancelled.reset();
  CHECK(heir.finish().succeeded());
}

}  // namespace
}  // namespace warpschool::toolchain
