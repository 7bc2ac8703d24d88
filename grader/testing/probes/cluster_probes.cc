#include <fmt/format.h>

#include "testing/probes/suite.h"

namespace warpschool::probes {
namespace {

constexpr std::size_t kBlockBytes = 4096;
constexpr std::size_t kBytes = 2 * kBlockBytes;

Probe alone(const std::string& name, const std::string& statements) {
  return shared_probe(name, statements, kBytes, kBlockBytes);
}

// %r5, %r6 and %r7 are %tile, %mine and %barrier in the next block. %r4 differs from block to
// block.
Probe with_neighbour(const std::string& name, const std::string& statements) {
  return shared_probe(
      name,
      "mov.u32 %r0, %cluster_ctarank;\nadd.u32 %r0, %r0, 1;\nrem.u32 %r0, %r0, 3;\nmul.lo.u32 %r4, "
      "%id, 0x9e3779b1;\n"
      "mapa.shared::cluster.u32 %r5, %tile, %r0;\nmapa.shared::cluster.u32 %r6, %mine, %r0;\n"
      "mapa.shared::cluster.u32 %r7, %barrier, %r0;\n" +
          statements,
      kBytes, kBlockBytes, 3);
}

std::string expecting(unsigned bytes, const std::string& statements) {
  return fmt::format(
      "@%first mbarrier.arrive.expect_tx.shared::cta.b64 _, [%barrier], {};\n{};\n{}", bytes,
      statements, kWait);
}

// Thread 0 runs each step, and notes in one bit of its result whether the phase is odd after it.
Probe phases(const std::vector<std::string>& steps) {
  std::string name = "mbarrier";
  std::string text;
  for (const std::string& step : steps) {
    const std::size_t blank = step.find(' ');
    name += ", " + step;
    text += fmt::format(
        "@%first mbarrier.{}.shared::cta.b64 {}[%barrier],{};\nbar.sync 0;\n"
        "mbarrier.test_wait.parity.shared::cta.b64 %p, [%barrier], 0;\nselp.u32 %r0, 1, 0, %p;\n"
        "mad.lo.u32 %result, %result, 2, %r0;\nbar.sync 0;\n",
        step.substr(0, blank), step.starts_with("arrive") ? "_, " : "", step.substr(blank));
  }
  return alone(name, text);
}

void add_addresses(std::vector<Probe>& probes) {
  for (const char* name : {"clusterid.x", "nclusterid.x", "cluster_ctaid.x", "cluster_nctaid.x",
                           "cluster_nctaid.y", "cluster_ctarank", "cluster_nctarank"}) {
    const std::string statement = fmt::format("mov.u32 %result, %{};\n", name);
    probes.push_back(with_neighbour(fmt::format("%{} in a cluster", name), statement));
    probes.push_back(alone(fmt::format("%{} without one", name), statement));
  }
  const std::string truth = "selp.u32 %result, 1, 0, %p;\n";
  probes.push_back(with_neighbour("%is_explicit_cluster in one",
                                  "mov.pred %p, %is_explicit_cluster;\n" + truth));
  probes.push_back(
      alone("%is_explicit_cluster without", "mov.pred %p, %is_explicit_cluster;\n" + truth));
  probes.push_back(with_neighbour("getctarank", "getctarank.shared::cluster.u32 %result, %r6;\n"));
  probes.push_back(with_neighbour("remote store", "st.shared::cluster.u32 [%r6+4], %r4;\n"));
  probes.push_back(
      with_neighbour("remote atomic", "atom.shared::cluster.add.u32 %result, [%r6], %r4;\n"));
  const std::string generic =
      "cvt.u64.u32 %a, %mine;\ncvta.shared.u64 %a, %a;\nmapa.u64 %a, %a, %r0;\n";
  probes.push_back(with_neighbour(
      "remote generic load",
      "st.shared.u32 [%mine], "
      "%r4;\nbarrier.cluster.arrive.release.aligned;\nbarrier.cluster.wait.acquire.aligned;\n" +
          generic + "ld.u32 %result, [%a];\n"));
  for (const char* space : {"shared", "shared::cluster"}) {
    probes.push_back(
        with_neighbour(fmt::format("remote isspacep.{}", space),
                       fmt::format("{}isspacep.{} %p, %a;\n{}", generic, space, truth)));
  }
  probes.push_back(with_neighbour(
      "remote arrival",
      fmt::format("@%first mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%r7];\n{}",
                  kWait)));
}

void add_copies(std::vector<Probe>& probes) {
  const std::string counted = "mbarrier::complete_tx::bytes";
  probes.push_back(
      alone("bulk load", expecting(1040, "@%first cp.async.bulk.shared::cluster.global." + counted +
                                             " [%tile+48], [%data+4112], 1040, [%barrier]")));
  const auto to_global = [&](const std::string& opcode) {
    probes.push_back(alone(opcode, fmt::format("@%first {} [%data+4112], [%tile+48], 4032;\n{}",
                                               opcode, kWaitForStore)));
  };
  to_global("cp.async.bulk.global.shared::cta.bulk_group");
  for (const char* reduction :
       {"add.u32", "add.u64", "add.f32", "add.f64", "add.noftz.f16", "add.noftz.bf16", "min.s32",
        "max.u64", "min.f16", "max.bf16", "inc.u32", "dec.u32", "and.b32", "xor.b64"}) {
    to_global(fmt::format("cp.reduce.async.bulk.global.shared::cta.bulk_group.{}", reduction));
  }
  const auto to_neighbour = [&](const std::string& start, const std::string& end, unsigned bytes,
                                const char* operands, const char* guard = "") {
    const std::string opcode = start + counted + end;
    probes.push_back(with_neighbour(
        opcode, "cvt.u64.u32 %a, %r4;\n" +
                    expecting(bytes, fmt::format("{}{} {}, [%r7]", guard, opcode, operands))));
  };
  to_neighbour("cp.async.bulk.shared::cluster.shared::cta.", "", 512, "[%r5+2048], [%tile+16], 512",
               "@%first ");
  to_neighbour("cp.reduce.async.bulk.shared::cluster.shared::cta.", ".max.s32", 512,
               "[%r5+2048], [%tile+16], 512", "@%first ");
  to_neighbour("st.async.weak.shared::cluster.", ".b32", 512, "[%r6+4], %r4");
  to_neighbour("st.async.weak.shared::cluster.", ".b64", 1024, "[%r6+8], %a");
  to_neighbour("st.async.weak.shared::cluster.", ".v4.b32", 2048, "[%r6], {%r4, %id, %block, %r0}");
  to_neighbour("red.async.relaxed.cluster.shared::cluster.", ".add.u32", 512, "[%r5+8], %r4");
}

}  // namespace

std::vector<Probe> cluster_probes() {
  std::vector<Probe> probes{
      phases({"arrive.expect_tx 64", "complete_tx 16", "complete_tx 48", "arrive 1"}),
      phases({"expect_tx 32", "expect_tx 16", "complete_tx 48", "arrive 1"}),
      phases({"complete_tx 32", "arrive.expect_tx 32", "arrive.expect_tx 0"}),
      phases({"init 3", "arrive 2", "arrive_drop.expect_tx 16", "complete_tx 16", "arrive 1",
              "arrive 1"})};
  add_addresses(probes);
  add_copies(probes);
  return probes;
}

}  // namespace warpschool::probes
