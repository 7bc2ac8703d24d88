#include "testing/probes/suite.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/digest.h"
#include "testing/probes/random_kernel.h"
#include "testing/probes/values.h"

namespace warpschool::probes {
namespace {

constexpr unsigned kThreads = 128;
constexpr std::size_t kBytesAtOnce = std::size_t{16} * kThreads;

std::string copying(const char* from, const char* to, std::size_t bytes) {
  std::string text;
  for (std::size_t at = 0; at < bytes; at += kBytesAtOnce) {
    text += fmt::format("ld.{1}+{0}];\nst.{2}+{0}], {{%r0, %r1, %r2, %r3}};\n", at, from, to);
  }
  return text;
}

}  // namespace

std::vector<Probe> generated_probes(const target::Target& gpu) {
  std::vector<Probe> probes;
  if (gpu.cluster_blocks == 0) {
    for (unsigned seed = 0; seed < kRandomKernelCount; ++seed)
      probes.push_back(make_random_kernel(seed));
    return probes;
  }
  for (const auto family : {wgmma_probes, cluster_probes, tensor_probes}) {
    std::ranges::move(family(), std::back_inserter(probes));
  }
  return probes;
}

Probe shared_probe(std::string name, const std::string& statements, std::size_t bytes,
                   std::size_t shared_bytes, unsigned cluster) {
  const std::string meet =
      cluster == 0 ? "bar.sync 0;\n" : "barrier.cluster.arrive;\nbarrier.cluster.wait;\n";
  Probe probe{.name = std::move(name),
              .blocks = cluster == 0 ? 1 : 2 * cluster,
              .threads = kThreads,
              .cluster = cluster};
  probe.body = fmt::format(
      R"(.shared .align 1024 .b8 tile[{0}];
.shared .align 8 .b64 mbarrier;
.reg .pred %first, %p;
.reg .b32 %thread, %tile, %barrier, %mine, %result, %r<8>;
.reg .b64 %at, %a, %b;
mov.u32 %thread, %tid.x;
mov.u32 %tile, tile;
mov.u32 %barrier, mbarrier;
mov.u32 %result, 0;
setp.eq.u32 %first, %thread, 0;
mad.lo.u32 %mine, %thread, 16, %tile;
mad.wide.u32 %at, %thread, 16, %data;
{1}@%first mbarrier.init.shared::cta.b64 [%barrier], 1;
fence.proxy.async;
{2}{3}{2}mad.wide.u32 %at, %block, {0}, %at;
add.s64 %at, %at, {4};
{5}mad.wide.u32 %at, %id, 4, %data;
st.global.u32 [%at+{6}], %result;
)",
      shared_bytes,
      copying("global.v4.u32 {%r0, %r1, %r2, %r3}, [%at", "shared.v4.u32 [%mine", shared_bytes),
      meet, statements, bytes,
      copying("shared.v4.u32 {%r0, %r1, %r2, %r3}, [%mine", "global.v4.u32 [%at", shared_bytes),
      bytes + probe.blocks * shared_bytes);
  Random random(support::seed_from({"probe", probe.name}));
  probe.data.resize((bytes + probe.blocks * (shared_bytes + std::size_t{4} * kThreads)) / 8);
  std::generate_n(probe.data.begin(), bytes / 8, std::ref(random));
  return probe;
}

}  // namespace warpschool::probes
