#include <utility>

#include "simulator/machine/device.h"
#include "simulator/machine/isa/dispatch.h"
#include "testing/catch.h"
#include "testing/paths.h"
#include "testing/probes/forms.h"
#include "testing/probes/random_kernel.h"
#include "testing/probes/recording.h"

namespace warpschool::probes {
namespace {

std::string read_data(const std::string& name) {
  return support::read_file(testing::source_dir() / "grader/testing/probes" / name);
}

Words simulate(const Probe& probe) {
  machine::Device device;
  const machine::ModuleId module = device.load_module(module_text({&probe, 1}));
  Words data = probe.data;
  const std::span<std::byte> bytes = std::as_writable_bytes(std::span(data));
  const machine::Address buffer = device.memory().allocate(bytes.size()).value();
  device.memory().write(buffer, bytes);
  const machine::RunResult result =
      device.launch({.kernel = device.find_kernel(module, kernel_name(0)),
                     .grid = {probe.blocks, 1, 1},
                     .block = {probe.threads, 1, 1},
                     .parameters = std::as_bytes(std::span(&buffer, 1))});
  CHECK(result.ending == machine::Ending::kFinished);
  device.memory().read(buffer, bytes);
  return data;
}

void replay(const Probe& probe) {
  static const auto recordings = parse_recordings(read_data("recordings.txt"));
  INFO(probe.name);
  const auto recorded = recordings.find(probe.name);
  if (recorded == recordings.end())
    FAIL("no recording: docs/instructions.md says how to renew them");
  const Words data = simulate(probe);
  const std::string problem =
      difference(probe, Outputs(data).subspan(probe.first_output), recorded->second);
  if (!problem.empty()) FAIL_CHECK(problem);
}

void replay_forms() {
  const std::vector<Form> forms = parse_forms(read_data("forms.txt"));
  CHECK(forms.size() + kRandomKernelCount == parse_recordings(read_data("recordings.txt")).size());
  for (const Form& form : forms) replay(make_probe(form));
}

}  // namespace

TEST_CASE("every instruction form gives what the GPU gave") { replay_forms(); }

TEST_CASE("so does the code for processors without AVX2") {
  const bool had_avx2 = std::exchange(machine::isa::avx2_enabled(), false);
  replay_forms();
  machine::isa::avx2_enabled() = had_avx2;
}

TEST_CASE("random divergent kernels give what the GPU gave") {
  for (unsigned seed = 0; seed < kRandomKernelCount; ++seed) replay(make_random_kernel(seed));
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
