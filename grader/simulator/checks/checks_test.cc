#include <fmt/format.h>

#include <cstring>
#include <map>
#include <set>
#include <sstream>

#include "report/wording.h"
#include "simulator/checks/checked_device.h"
#include "simulator/checks/request_cost.h"
#include "simulator/machine/device.h"
#include "support/text.h"
#include "testing/catch.h"
#include "testing/compiled_ptx.h"
#include "testing/paths.h"

namespace warpschool::checks {
namespace {

using results::Counter;
using results::Finding;
using Lines = std::vector<std::string>;

fs::path kernel_file(const std::string& name) {
  return testing::source_dir() / "grader/simulator/checks/kernels" / name;
}

// A device with one of the files in kernels/ loaded.
class Rig {
 public:
  explicit Rig(const std::string& file, const std::string& flags = "-lineinfo") {
    const target::Target& arch = file == "hopper.cu" ? target::kHopper : target::kDefault;
    module_ = device.load_module(testing::ptx_of(kernel_file(file), flags == "-G", arch),
                                 {{"kernel.cu", file}});
  }

  template <typename T>
  machine::Address buffer(const machine::BufferLabel& label, const std::vector<T>& values) {
    const machine::Address address =
        device.memory().allocate(values.size() * sizeof(T), label).value();
    device.memory().write(address, std::as_bytes(std::span(values)));
    return address;
  }

  machine::Address floats(const std::string& name, size_t count) {
    return buffer({name, "float", sizeof(float)}, std::vector<float>(count, 1));
  }

  // Each argument is cut to the size of its parameter.
  LaunchResult launch(const std::string& kernel, uint32_t blocks, uint32_t threads,
                      const std::vector<uint64_t>& arguments, machine::LaunchRequest request = {}) {
    request.kernel = device.find_kernel(module_, kernel);
    REQUIRE(request.kernel);
    std::vector<std::byte> bytes(request.kernel->parameter_bytes);
    for (size_t i = 0; i < arguments.size(); ++i) {
      const machine::Parameter& parameter = request.kernel->parameters.at(i);
      std::memcpy(&bytes[parameter.offset], &arguments[i], parameter.size);
    }
    request.parameters = bytes;
    request.grid = {blocks, 1, 1};
    request.block = {threads, 1, 1};
    return device.launch(request);
  }

  Finding only_finding() {
    const auto findings = device.take_findings();
    REQUIRE(findings.size() == 1);
    return findings.front();
  }

  CheckedDevice device;

 private:
  machine::ModuleId module_{};
};

// Runs the kernels of a file as its comments say (see prelude.cuh), and compares the findings.
class Script {
 public:
  Script(const std::string& file, const std::string& flags) : rig_(file, flags) {
    const Lines lines = support::split_lines(support::read_file(kernel_file(file)));
    for (size_t i = 0; i < lines.size(); ++i) {
      if (lines[i].starts_with("// run ")) make_buffers();
      if (lines[i].starts_with("// run ") || lines[i].starts_with("// then ")) {
        launch(lines[i], lines.at(i + 1));
      }
      for (const std::string mark : {"// error: ", "// warning: "}) {
        const size_t at = lines[i].find(mark);
        if (at != std::string::npos)
          expected.insert(fmt::format("{} {}", i + 1, lines[i].substr(at + 3)));
      }
    }
  }

  std::set<std::string> expected;               // "12 error: race"
  std::map<std::string, std::string> reported;  // With its message.
  int launches = 0;

 private:
  void make_buffers() {
    constexpr int kSize = 1024;
    std::vector<int> values(kSize);
    for (int i = 0; i < kSize; ++i) values[i] = i * 37 % 101;
    buffers_ = {rig_.buffer({"in"}, values), rig_.buffer({"zeros"}, std::vector<int>(kSize)),
                rig_.device.memory().allocate(kSize * sizeof(int), {"out"}).value()};
  }

  void launch(const std::string& comment, const std::string& heading) {
    std::istringstream words(comment);
    std::string word;
    uint32_t blocks = 0;
    uint32_t threads = 0;
    words >> word >> word >> blocks >> threads;
    machine::LaunchRequest request{.instruction_limit = 20'000'000};
    while (words >> word) {
      if (word.starts_with("shared=")) request.dynamic_shared_bytes = std::stoi(word.substr(7));
      if (word == "cooperative") request.cooperative = true;
    }
    const size_t start = heading.find('(') + 1;
    rig_.launch(heading.substr(start, heading.find(')') - start), blocks, threads, buffers_,
                request);
    ++launches;
    for (const Finding& finding : rig_.device.take_findings()) {
      for (const int line :
           {finding.line, finding.other_line == 0 ? finding.line : finding.other_line}) {
        reported[fmt::format("{} {}: {}", line, finding.is_error() ? "error" : "warning",
                             name_of(finding.kind))] =
            report::worded(finding).message + "; " +
            support::join(report::worded(finding).notes, "; ");
      }
    }
  }

  Rig rig_;
  std::vector<uint64_t> buffers_;
};

void check_script(const std::string& file, const std::string& flags) {
  const Script script(file, flags);
  CHECK(script.launches > 5);
  for (const std::string& mark : script.expected) {
    if (!script.reported.contains(mark)) FAIL_CHECK(file << " " << flags << " missed " << mark);
  }
  for (const auto& [mark, message] : script.reported) {
    if (!script.expected.contains(mark))
      FAIL_CHECK(file << " " << flags << " " << mark << ": " << message);
  }
}

TEST_CASE("textbook kernels give right results and are not accused") {
  check_script("algorithms.cu", GENERATE("-lineinfo", "-G"));
}

TEST_CASE("locks, flags and partial barriers order what they should") {
  check_script("signalling.cu", GENERATE("-lineinfo", "-G"));
}

TEST_CASE("CUB, cooperative groups, libcu++ and wmma run as they are") {
  check_script("libraries.cu", GENERATE("-lineinfo", "-G"));
}

TEST_CASE("each mistake is reported at its line, without its consequences") {
  check_script("mistakes.cu", GENERATE("-lineinfo", "-G"));
}

TEST_CASE("Hopper's pipelines and clusters are accused only of their mistakes") {
  check_script("hopper.cu", "-lineinfo");
}

TEST_CASE("a race between two files names both, and points at no line of the wrong one") {
  CheckedDevice device;
  const machine::ModuleId module =
      device.load_module(R"(
    .version 8.0
    .target sm_80
    .address_size 64
    .file 1 "main.cu"
    .file 2 "fill.cuh"
    .visible .entry racing() {
      .reg .b32 %r<2>;
      .reg .pred %p;
      .shared .align 4 .b32 cell;
      mov.u32 %r0, %tid.x;
      setp.eq.u32 %p, %r0, 0;
      .loc 2 73 1
      @%p st.shared.u32 [cell], 1;
      .loc 1 5 1
      @!%p st.shared.u32 [cell], 2;
      ret;
    })",
                         {{"main.cu", "main.cu"}, {"fill.cuh", "fill.cuh"}});
  machine::LaunchRequest request;
  request.kernel = device.find_kernel(module, "racing");
  request.grid = {1, 1, 1};
  request.block = {2, 1, 1};
  device.launch(request);
  const Finding finding = device.take_findings().at(0);
  CHECK(finding.other_line == 0);
  CHECK_THAT(support::join(report::worded(finding).notes, "\n"),
             testing::has_text("line 73 of fill.cuh") && testing::has_text("line 5 of main.cu"));
}

TEST_CASE("Hopper's copies, products and clusters are counted") {
  Rig rig("hopper.cu");
  const std::vector<uint64_t> buffers{
      rig.floats("in", 1024), rig.buffer({}, std::vector<int>(1024)), rig.floats("out", 1024)};
  const auto counted = [&](const std::string& kernel, uint32_t blocks, uint32_t threads) {
    return rig.launch(kernel, blocks, threads, buffers).launch.counters;
  };
  const results::Counters ring = counted("ring_with_one_product_in_flight", 1, 160);
  CHECK(ring[Counter::kBulkCopies] == 8);
  CHECK(ring[Counter::kTensorCopies] == 0);
  CHECK(ring[Counter::kBulkLoadBytes] == 8 * 2048);
  CHECK(ring[Counter::kGlobalLoadSectors] == 8 * 64);
  CHECK(ring[Counter::kWgmmaInstructions] == 8 * 4);
  CHECK(ring[Counter::kFlops] == 8 * 2 * 64 * 8 * 8);
  // Each copy is waited for before its product, so only the copies of later turns overlap it.
  CHECK(ring[Counter::kOverlappedFlops] >= ring[Counter::kFlops] / 4);
  CHECK(ring[Counter::kOverlappedFlops] <= ring[Counter::kFlops] / 8 * 7);
  CHECK(ring[Counter::kOverlappedFlopBytes] >= 2048 * ring[Counter::kOverlappedFlops]);
  CHECK(counted("stage_released_before_its_product", 1, 128)[Counter::kOverlappedFlops] == 0);
  CHECK(counted("store_without_a_proxy_fence", 1, 64)[Counter::kBulkStoreBytes] == 256);
  const results::Counters cluster = counted("neighbour_has_left", 2, 32);
  CHECK(cluster[Counter::kClusterBarriers] == 2);
  CHECK(cluster[Counter::kRemoteSharedBytes] == 256);

  rig.device.take_findings();
  counted("more_bytes_expected_than_copied", 1, 32);
  CHECK(report::worded(rig.only_finding()).message ==
        "this wait never ends: the mbarrier `full` expects 128 bytes, and 96 arrived");
}

TEST_CASE("findings say where, who and what to ask") {
  Rig rig("wording.cu");
  const std::string fill = "_Z4fillPff";

  const machine::Address out = rig.floats("out", 10000);
  CHECK(rig.launch(fill, 40, 256, {out, 0}).ending == machine::Ending::kFinished);
  const Finding overrun = rig.only_finding();
  CHECK(report::worded(overrun).message == "store past the end of `out` (10000 floats)");
  CHECK(report::worded(overrun).notes ==
        Lines{"first by block 39, thread 16, at out[10000]; 240 threads, 960 bytes in all",
              "block 39  [##..............................]  16 inside, 240 outside"});
  CHECK(report::worded(overrun).nudge ==
        "Only the last block is affected. Which of its threads have no element?");
  CHECK(overrun.count == 240);
  CHECK(overrun.block == machine::Dim3{39, 0, 0});
  CHECK(overrun.thread == machine::Dim3{16, 0, 0});
  CHECK(overrun.index == 10000);
  CHECK(overrun.file == "wording.cu");
  CHECK(overrun.kernel == "fill");

  const machine::Address unnamed = rig.device.memory().allocate(512).value();
  rig.launch(fill, 2, 256, {unnamed, 0});
  rig.launch(fill, 2, 256, {unnamed, 0});
  const Finding folded = rig.only_finding();
  CHECK(report::worded(folded).message == "store past the end of argument 1 of fill (128 floats)");
  CHECK_THAT(report::worded(folded).nudge,
             testing::has_text("multiplied by the size of an element"));
  CHECK(folded.count == 2 * 384);

  rig.device.memory().release(unnamed);
  rig.launch(fill, 1, 32, {unnamed, 0});
  CHECK(report::worded(rig.only_finding()).message ==
        "store to argument 1 of fill after it was freed");

  CHECK(rig.launch(fill, 1, 32, {0x7ffc'0000'1000, 0}).ending == machine::Ending::kIllegalAccess);
  const Finding host = rig.only_finding();
  CHECK(report::worded(host).message == "store through a pointer to host memory");
  CHECK(host.buffer == "argument 1 of fill");

  const auto advice = [&](const std::string& kernel, const std::vector<uint64_t>& arguments) {
    rig.launch(kernel, 1, 32, arguments);
    const report::WordedFinding text = report::worded(rig.device.take_findings().at(0));
    return text.message + ". " + text.nudge;
  };
  CHECK_THAT(advice(fill, {0, 0}), testing::has_text("test the pointer before you use it"));
  CHECK_THAT(advice(fill, {0x70001000, 0}), testing::has_text("an invalid pointer (0x70001000)"));
  CHECK_THAT(advice("scaled_twice", {rig.floats("x", 128), out}),
             testing::has_text("counts in steps of 4 elements"));
  CHECK_THAT(advice("padded", {rig.floats("x", 64), out}), testing::has_text("so they overlap"));
  CHECK_THAT(advice("one_row_too_many", {rig.floats("x", 160), out, 5}),
             testing::has_text("Does a loop go too far"));

  rig.launch(fill, 1, 1, {out + 2, 0});
  CHECK(report::worded(rig.only_finding()).message == "misaligned 4-byte store to `out`");

  std::vector<float> distinct(64);
  for (size_t i = 0; i < distinct.size(); ++i) distinct[i] = static_cast<float>(i);
  const machine::Address in = rig.buffer({"in"}, distinct);
  rig.launch("add_up", 1, 64, {in, out});
  CHECK_THAT(report::worded(rig.only_finding()).nudge,
             testing::has_text("should the update be atomic?"));

  rig.launch("reverse", 1, 64, {in, out});
  const Finding race = rig.only_finding();
  CHECK(report::worded(race).message ==
        fmt::format("store to `tile` races with the load on line {}", race.line + 1));
  CHECK(race.other_line == race.line + 1);
  CHECK_THAT(report::worded(race).nudge, testing::has_text("__syncthreads()"));

  CHECK(rig.launch("print", 1, 2, {rig.buffer({}, std::vector<char>{'a', 'b', 0})}).output ==
        "0| 2.50|ab  |x|10000000000|  7|%|%n\n-1| 2.50|ab  |x|10000000000|  7|%|%n\n");
}

TEST_CASE("advice names a cause only with evidence") {
  Rig rig("wording.cu");
  const machine::Address in = rig.floats("in", 100);
  const machine::Address out = rig.floats("out", 32);
  const auto advice = [&](const std::string& kernel, uint32_t blocks, uint32_t threads,
                          const std::vector<uint64_t>& arguments) {
    rig.launch(kernel, blocks, threads, arguments);
    return report::worded(rig.only_finding()).nudge;
  };
  CHECK_THAT(advice("scatter", 1, 32, {in, out, 100'000'007}),
             testing::has_text("comes from 22 * 100000007"));
  CHECK_THAT(advice("scatter", 1, 32, {in, out, uint32_t(-7)}), testing::has_text("is negative"));
  CHECK_THAT(advice("last_block", 2, 1, {out, rig.buffer({}, std::vector{0})}),
             testing::has_text("__threadfence()"));
  CHECK_THAT(advice("counted_neighbour", 2, 1, {out, rig.buffer({}, std::vector{0})}),
             testing::has_text("Blocks run in any order"));

  const auto kinds = [&] {
    Lines names;
    for (const Finding& finding : rig.device.take_findings())
      names.emplace_back(name_of(finding.kind));
    return names;
  };
  CHECK(rig.launch("_Z4fillPff", 1, 1, {out + 126, 0}).ending == machine::Ending::kIllegalAccess);
  CHECK(kinds() == Lines{"misaligned", "out-of-bounds"});
  rig.launch("two_mistakes", 1, 1, {out, 0});
  CHECK(kinds() == Lines{"out-of-bounds", "invalid-pointer"});
}

TEST_CASE("a helper's costliest access names its caller") {
  Rig rig("wording.cu");
  const auto lines =
      rig.launch("two_calls", 1, 32, {rig.floats("in", 1024), rig.floats("out", 32)}).launch.lines;
  const results::LineProfile& helper = lines.front();
  REQUIRE(helper.costliest.size() == 1);
  CHECK(helper.costliest.front().line == helper.line + 4);
  const auto caller = std::ranges::find(lines, helper.line + 4, &results::LineProfile::line);
  REQUIRE(caller != lines.end());
  CHECK(caller->costliest.at(0).line == caller->line);
}

TEST_CASE("a helper's line that makes no request names the call that ran it most") {
  Rig rig("wording.cu");
  const auto lines = rig.launch("two_sums", 1, 32, {rig.floats("out", 32), 50}).launch.lines;
  const results::LineProfile& helper = lines.front();
  REQUIRE(helper.costliest.size() == 1);
  CHECK(helper.costliest.front().active == 0);
  CHECK(helper.costliest.front().line == helper.line + 5);
}

TEST_CASE("launches are counted in all and by line") {
  Rig rig("wording.cu");
  const machine::Address in = rig.floats("in", 2048);
  const machine::Address out = rig.floats("out", 32);

  const results::Launch strided = rig.launch("strided", 1, 32, {in, out, 4}).launch;
  CHECK(strided.counters[Counter::kGlobalLoadSectors] == 16);
  CHECK(strided.counters[Counter::kGlobalStoreSectors] == 4);
  CHECK(strided.counters[Counter::kGlobalLoads4] == 1);
  CHECK(strided.counters[Counter::kSharedStoreConflicts] == 3);
  CHECK(strided.counters[Counter::kSharedLoadConflicts] == 3);
  CHECK(strided.counters[Counter::kFlops] == 64);
  CHECK(strided.counters[Counter::kBarriers] == 1);
  CHECK(strided.instructions.at("fma.rn.f32") == 1);
  results::Counters by_line;
  std::vector<results::WarpAccess> costliest;
  for (const results::LineProfile& line : strided.lines) {
    by_line += line.counters;
    costliest.insert(costliest.end(), line.costliest.begin(), line.costliest.end());
  }
  CHECK(by_line == strided.counters);
  REQUIRE(costliest.size() == 4);
  CHECK(costliest[1].buffer == "tile");
  CHECK(costliest[1].offsets[31] == 31 * 16);

  const auto tail = rig.launch("_Z4fillPff", 1, 96, {rig.floats("few", 40), 0});
  CHECK(tail.launch.counters[Counter::kGlobalStoreRequests] == 3);
  CHECK(rig.only_finding().count == 56);

  // The lanes meet again for the store, wherever the compiler has put the branch.
  const results::Counters rare = rig.launch("rare_branch", 1, 32, {in, out}).launch.counters;
  CHECK(rare[Counter::kDivergentBranches] > 0);
  CHECK(rare[Counter::kGlobalStoreRequests] == 1);
  CHECK(rig.device.take_findings().empty());
}

TEST_CASE("a launch takes the same steps with the checks as without") {
  const auto steps_on = [](auto& device) {
    const auto module = device.load_module(
        ".version 8.0 .global .b32 x; .entry k() { .reg .b32 %r; fence.sc.gpu;"
        "atom.global.add.u32 %r, [x], 1; st.global.u32 [x], %r; }");
    return device.launch({device.find_kernel(module, "k"), {3, 1, 1}, {64, 1, 1}}).steps;
  };
  CheckedDevice checked;
  machine::Device bare;
  CHECK(steps_on(checked) == steps_on(bare));
  CHECK(results::has_error(checked.take_findings(), results::FindingKind::kRace));
}

TEST_CASE("wide shared accesses conflict only within their half or quarter of the warp") {
  const auto conflicts = [](uint32_t width, auto address_of, bool may_pair = true) {
    machine::Lanes64 addresses;
    for (unsigned lane = 0; lane < machine::kWarpSize; ++lane) addresses[lane] = address_of(lane);
    return count_passes(addresses, machine::kAllLanes, width, may_pair).conflicts;
  };
  CHECK(conflicts(1, [](unsigned lane) { return lane; }) == 0);
  CHECK(conflicts(4, [](unsigned lane) { return lane * 128; }) == 31);
  CHECK(conflicts(4, [](unsigned lane) { return lane * 132; }) == 0);
  CHECK(conflicts(4, [](unsigned lane) { return lane % 2 * 128; }) == 1);
  CHECK(conflicts(8, [](unsigned lane) { return lane * 8; }) == 0);
  CHECK(conflicts(8, [](unsigned lane) { return lane * 16; }) == 2);
  CHECK(conflicts(16, [](unsigned lane) { return lane * 16; }) == 0);
  CHECK(conflicts(16, [](unsigned lane) { return lane * 32; }) == 4);
  CHECK(conflicts(16, [](unsigned) { return 0; }) == 0);
  CHECK(conflicts(
            16, [](unsigned lane) { return lane * 128; }, false) == 28);
  CHECK(conflicts(
            16, [](unsigned lane) { return lane * 144; }, false) == 0);
}

}  // namespace
}  // namespace warpschool::checks
