#include <utility>

#include "simulator/machine/device.h"
#include "simulator/machine/isa/dispatch.h"
#include "testing/catch.h"
#include "testing/paths.h"
#include "testing/probes/forms.h"
#include "testing/probes/recording.h"
#include "testing/probes/suite.h"

namespace warpschool::probes {
namespace {

std::string read_data(const std::string& name) {
  return support::read_file(testing::source_dir() / "grader/testing/probes" / name);
}

Words simulate(const Probe& probe, const target::Target& gpu) {
  machine::Device device;
  const machine::ModuleId module = device.load_module(module_text({&probe, 1}, gpu));
  Words data = probe.data;
  const std::span<std::byte> bytes = std::as_writable_bytes(std::span(data));
  const machine::Address buffer = device.memory().allocate(bytes.size()).value();
  device.memory().write(buffer, bytes);
  struct {
    machine::Address buffer;
    alignas(machine::TensorMap::kAlignment) machine::TensorMap map;
  } parameters{buffer, probe.map.value_or(machine::TensorMap{})};
  parameters.map.address += buffer;
  const machine::RunResult result =
      device.launch({.kernel = device.find_kernel(module, kernel_name(0)),
                     .grid = {probe.blocks, 1, 1},
                     .block = {probe.threads, 1, 1},
                     .parameters = std::as_bytes(std::span(&parameters, 1))});
  CHECK(result.ending == machine::Ending::kFinished);
  device.memory().read(buffer, bytes);
  return data;
}

struct Suite {
  const target::Target& gpu;
  std::string prefix;

  std::vector<Probe> forms() const {
    std::vector<Probe> probes;
    for (const Form& form : parse_forms(read_data(prefix + "forms.txt")))
      probes.push_back(make_probe(form));
    return probes;
  }
  auto recordings() const { return parse_recordings(read_data(prefix + "recordings.txt")); }

  void replay(const std::vector<Probe>& probes) const {
    const auto recorded = recordings();
    for (const Probe& probe : probes) {
      INFO(probe.name);
      const Words data = simulate(probe, gpu);
      if (!recorded.contains(probe.name))
        FAIL("no recording: docs/instructions.md says how to renew them");
      const std::string problem =
          difference(probe, Outputs(data).subspan(probe.first_output), recorded.at(probe.name));
      if (!problem.empty()) FAIL_CHECK(problem);
    }
  }

  void replay_all() const {
    std::vector<Probe> probes = forms();
    std::ranges::move(generated_probes(gpu), std::back_inserter(probes));
    CHECK(probes.size() == recordings().size());
    replay(probes);
  }
};

const Suite kAmpere{target::kDefault, ""};

}  // namespace

TEST_CASE("every instruction form and random divergent kernel gives what the GPU gave") {
  kAmpere.replay_all();
}

TEST_CASE("so does the code for processors without AVX2") {
  const bool had_avx2 = std::exchange(machine::isa::avx2_enabled(), false);
  kAmpere.replay(kAmpere.forms());
  machine::isa::avx2_enabled() = had_avx2;
}

TEST_CASE("clusters, bulk copies, tensor maps and wgmma give what the GPU gave") {
  Suite{target::kHopper, "hopper_"}.replay_all();
}

TEST_CASE("a recording notices one wrong bit, and an approximation beyond its tolerance") {
  const auto recorded = [](const Probe& probe, const Words& outputs) {
    return parse_recordings(recording_header("a card") + recording_line(probe, outputs))
        .at(probe.name);
  };
  const Words values{0x3f800000, 0x7f800000};
  Probe probe{.name = "example"};
  CHECK(difference(probe, values, recorded(probe, values)).empty());
  CHECK(difference(probe, Words{0x3f800001, 0x7f800000}, recorded(probe, values)) ==
        "the bits differ");

  probe.tolerance = Tolerance{.relative = 0x1p-23};
  CHECK(difference(probe, Words{0x3f800001, 0x7f800000}, recorded(probe, values)).empty());
  CHECK(difference(probe, Words{0x3f800002, 0x7f800000}, recorded(probe, values)) ==
        "value 0 is 3f800002, but the GPU gave 3f800000");
  CHECK_FALSE(difference(probe, Words{0x7fffffff, 0x7f800000}, recorded(probe, values)).empty());
  CHECK_FALSE(difference(probe, Words{0x3f800000, 0x7f7fffff}, recorded(probe, values)).empty());
}

}  // namespace warpschool::probes
