#include <algorithm>
#include <bit>
#include <cstring>

#include "execution/sessions/python_process.h"
#include "execution/sessions/sim_session.h"
#include "execution/sessions/worker.h"
#include "report/wording.h"
#include "testing/catch.h"
#include "testing/marks.h"
#include "testing/paths.h"
#include "testing/python.h"

namespace warpschool::sessions {
namespace {

using results::Finding;
using results::FindingKind;
using testing::has_text;

const std::string kName = "exercises/01-fill/kernel.py";

std::string student_source() {
  return support::read_file(testing::source_dir() /
                            "grader/execution/sessions/programs/student.py");
}

SimSessionOptions options_for(const std::string& source) {
  return {.source_name = kName,
          .source_text = source,
          .host_cpu_limit = std::chrono::milliseconds(1500),
          .python = testing::find_python()};
}

Argument floats(Session& session, const std::string& name, size_t count,
                std::optional<float> value) {
  const DeviceAddress address = session.allocate({name, "float", sizeof(float), count});
  const std::vector<float> values(count, value.value_or(0));
  if (value) session.write(address, std::as_bytes(std::span(values)));
  return {.bits = address, .element_name = "float", .count = count};
}

float first_of(Session& session, const Argument& array) {
  float value = 0;
  std::memcpy(&value, session.read(array.bits).bytes.data(), sizeof value);
  return value;
}

TEST_CASE("a kernel.py runs on a lesson's buffers, and each specialisation is described once") {
  SimSessionOptions options = options_for(student_source());
  if (!options.python) SKIP_TEST("there is no Triton");
  std::vector<TritonKernel> kernels;
  options.on_kernel = [&](const TritonKernel& kernel) { kernels.push_back(kernel); };
  const auto session = open_sim_session(options);
  for (const uint64_t n : {3, 0, 200, 256}) {
    const Argument out = floats(*session, "out", n + 1, std::nullopt);
    const Argument two{ValueKind::kFloat, std::bit_cast<uint32_t>(2.0F)};
    const CallResult result = session->call(
        {"scale", {floats(*session, "x", n, 1.5F), out, two, {.bits = n}}, ValueKind::kInteger});
    REQUIRE(result.returned);
    CHECK(result.execution.findings.empty());
    CHECK(result.bits == -n);
    CHECK(result.output == "scaled " + std::to_string(n) + "\n");
    CHECK(std::ranges::count(session->read(out.bits).writers, Writer::kKernel) == 4 * int64_t(n));
    REQUIRE(result.execution.launches.size() == (n == 0 ? 0 : 1));
    if (n == 0) continue;
    CHECK(first_of(*session, out) == 3);
    CHECK(result.execution.launches[0].kernel == "scale_kernel");
    CHECK(result.execution.launches[0].symbol == (n == 256 ? "scale_kernel$2" : "scale_kernel$1"));
    session->release_buffers();
  }
  REQUIRE(kernels.size() == 2);
  CHECK(kernels[0].settings == "BLOCK=128, num_warps=4");
  CHECK_THAT(kernels[0].ttir, has_text("tt.store"));
  CHECK_THAT(kernels[0].ttgir, has_text("#ttg.blocked"));
  CHECK_THAT(kernels[0].llir, has_text("@scale_kernel"));
  CHECK(toolchain::assemble(*options.python, kernels[0].ptx).registers > 0);

  const Argument out = floats(*session, "out", 1, std::nullopt);
  const CallResult tuned =
      session->call({"tuned_sum", {floats(*session, "x", 64, 0.5F), out}, ValueKind::kDouble});
  CHECK(tuned.execution.findings.empty());
  CHECK(std::bit_cast<double>(tuned.bits) == 32);
  REQUIRE(tuned.execution.launches.size() == 3);
  const auto& lines = tuned.execution.launches[0].lines;
  const auto sum =
      std::ranges::find(lines, testing::marked_lines(options.source_text, "summed").at(0),
                        &results::LineProfile::line);
  REQUIRE(sum != lines.end());
  CHECK(sum->file == kName);
  CHECK(sum->instructions.contains("shfl.sync.bfly.b32"));

  const Argument halves{
      .bits = session->allocate({"h", "half", 2, 7, 6}), .element_name = "half", .count = 7};
  const Argument numbers{.kind = ValueKind::kHostMemory,
                         .host_memory = std::vector<std::byte>(12),
                         .element_name = "int"};
  const CallResult described =
      session->call({"describe", {halves, {.element_name = "float"}, numbers}});
  std::array<int, 3> seen{};
  std::memcpy(seen.data(), described.host_memory.at(0).data(), sizeof seen);
  CHECK(seen == std::array{7, 6, 1});

  if (sandbox::probe_containment({}).level() == sandbox::Level::kFull)
    CHECK(session->call({"is_contained", {out}, ValueKind::kInteger}).bits == 1);
}

struct Mistake {
  std::string entry;
  FindingKind kind;
  std::string message;
};

void check_mistake(Session& session, const Mistake& mistake) {
  INFO(mistake.entry);
  session.release_buffers();
  const CallResult result = session.call({mistake.entry, {floats(session, "data", 100, 1)}});
  REQUIRE(result.execution.findings.size() == 1);
  const Finding& finding = result.execution.findings[0];
  const std::vector<int> marked = testing::marked_lines(student_source(), mistake.entry);
  CHECK(finding.kind == mistake.kind);
  CHECK(finding.file == kName);
  CHECK(finding.line == (marked.empty() ? 0 : marked[0]));
  CHECK_THAT(report::worded(finding).message, has_text(mistake.message));
}

TEST_CASE("each mistake in a kernel.py is one finding on its line") {
  using enum FindingKind;
  const SimSessionOptions options = options_for(student_source());
  if (!options.python) SKIP_TEST("there is no Triton");
  const auto session = open_sim_session(options);
  for (const Mistake& mistake : std::vector<Mistake>{
           {"overrun", kOutOfBounds, "load past the end of `data` (100 floats)"},
           {"scratch_overrun", kOutOfBounds, "load past the end of `x` (10 fp32 values)"},
           {"undefined_scratch", kUninitializedRead,
            "load from `x` where nothing has been written"},
           {"odd_block", kCompileError,
            "Triton cannot compile this: arange's range must be a power of 2"},
           {"missing_argument", kInvalidLaunch,
            "the kernel missing 1 required positional argument: 'n'"},
           {"float_grid", kInvalidLaunch,
            "the grid is (0.0234375, 1, 1), and its sizes must be integers"},
           {"exception", kCrash, "Python raised ZeroDivisionError: integer division"},
           {"exits", kCrash, "sys.exit() ended Python"},
           {"imports_torch", kCrash, "there is no module `torch` in an exercise"},
           {"arithmetic", kWrongResult, "Python code computes with a tensor"},
           {"no_parameter", kCompileError, "`no_parameter` must take 1 argument"},
           {"absent", kCompileError, "the file has no function `absent`"},
           {"scale_kernel", kCompileError, "the file has no function `scale_kernel`"},
           {"endless", kTimeout, "Python code has reached its limit of CPU time"}}) {
    REQUIRE(session->usable());
    check_mistake(*session, mistake);
  }
  CHECK_FALSE(session->usable());
  check_mistake(*open_sim_session(options), {"vanishes", kCrash, "exited with code 0"});
}

TEST_CASE("a kernel.py that Python cannot read is a compile error at the place") {
  const auto [source, line, message] = GENERATE(table<std::string, int, std::string>(
      {{"x = 1\ndef f(:\n", 2, "Python cannot read this line"},
       {"x = 1\ny = 2\n# gr\xf6sser\n", 3, "not saved as UTF-8"},
       {"def f():\n        x = 1\n\treturn x\n", 3, "mix tabs and spaces"}}));
  const SimSessionOptions options = options_for(source);
  if (!options.python) SKIP_TEST("there is no Triton");
  const std::vector<Finding> findings = open_sim_session(options)->call({"f"}).execution.findings;
  REQUIRE(findings.size() == 1);
  CHECK(findings[0].kind == FindingKind::kCompileError);
  CHECK(findings[0].line == line);
  CHECK_THAT(report::worded(findings[0]).message, has_text(message));
}

TEST_CASE("a Python that was started early serves one session, in whichever worker") {
  const SimSessionOptions options = options_for(
      "import os, sys\ndef f():\n    return os.getpid() if 'early' in sys.argv else 0\n");
  if (!options.python) SKIP_TEST("there is no Triton");
  const auto process = [&] {
    return run_in_worker([&] {
      return std::to_string(open_sim_session(options)->call({"f", {}, ValueKind::kInteger}).bits);
    });
  };
  keep_python_warm(*options.python);
  const std::vector<std::string> seen{process(), process(), process()};
  CHECK(seen[0] != "0");
  CHECK(seen[1] != "0");
  CHECK(seen[0] != seen[1]);
  CHECK(seen[2] == "0");
  keep_python_warm(*options.python);
  CHECK(process() != "0");
}

}  // namespace
}  // namespace warpschool::sessions
