#include "execution/sessions/sim_session.h"

#include <algorithm>
#include <bit>
#include <csignal>
#include <cstring>

#include "execution/sessions/buffer_names.h"
#include "execution/sessions/worker.h"
#include "execution/toolchain/toolchain.h"
#include "report/wording.h"
#include "support/errors.h"
#include "testing/catch.h"
#include "testing/marks.h"
#include "testing/paths.h"

namespace warpschool::sessions {
namespace {

using results::Finding;
using results::FindingKind;
using testing::has_text;

const std::string kName = "exercises/01-fill/kernel.cu";

std::string student_source() {
  return support::read_file(testing::source_dir() /
                            "grader/execution/sessions/programs/student.cu");
}

SimSessionOptions options_for(const std::string& source) {
  const toolchain::Compiled compiled =
      toolchain::Toolchain(testing::shared_cache_dir()).split_library({kName, source}).finish();
  REQUIRE(compiled.succeeded());
  return {.library = compiled.file,
          .source_name = kName,
          .source_text = source,
          .replacement_ptx = compiled.ptx,
          .host_lines = compiled.host_lines,
          .host_cpu_limit = std::chrono::milliseconds(300),
          .output_limit = 1000};
}

Argument integer(int64_t value) { return {ValueKind::kInteger, static_cast<uint64_t>(value)}; }
Argument address(DeviceAddress value) { return {ValueKind::kInteger, value}; }
Argument single(float value) { return {ValueKind::kFloat, std::bit_cast<uint32_t>(value)}; }

DeviceAddress upload(Session& session, const std::vector<float>& values) {
  const DeviceAddress buffer = session.allocate({"in", "float", sizeof(float), values.size()});
  session.write(buffer, std::as_bytes(std::span(values)));
  return buffer;
}

TEST_CASE("a session runs kernels on a lesson's buffers, case after case") {
  const auto session = open_sim_session(options_for(student_source()));
  for (const int n : {3, 0, 100}) {
    const DeviceAddress in = upload(*session, std::vector<float>(n, 1.5F));
    const DeviceAddress out = session->allocate({"out", "float", sizeof(float), n + size_t{1}});
    const CallResult result = session->call(
        {"scale", {address(in), address(out), single(2), integer(n)}, ValueKind::kInteger});
    REQUIRE(result.returned);
    const BufferContents contents = session->read(out);
    CHECK(std::ranges::count(contents.writers, Writer::kKernel) == 4 * n);
    CHECK(std::ranges::count(contents.writers, Writer::kNobody) == 4);
    CHECK(session->read(in).writers == std::vector(4 * size_t(n), Writer::kHost));
    REQUIRE(result.execution.calls.size() == 2);
    CHECK(result.execution.calls[0].name == "launch");
    CHECK(result.execution.calls[0].kernel == "scale_kernel");
    if (n == 0) {
      CHECK(static_cast<int32_t>(result.bits) != 0);
      REQUIRE(result.execution.findings.size() == 1);
      CHECK(result.execution.findings[0].kind == FindingKind::kInvalidLaunch);
      CHECK(result.execution.findings[0].line ==
            testing::marked_lines(student_source(), "empty").at(0));
    } else {
      float first = 0;
      std::memcpy(&first, contents.bytes.data(), sizeof first);
      CHECK(first == 3);
      CHECK(result.execution.findings.empty());
      CHECK(result.execution.launches.size() == 1);
      CHECK(result.output == "from the host\nfrom the device\n");
    }
    session->release_buffers();
  }
}

TEST_CASE("an entry gets arguments of every kind, in registers and on the stack") {
  const auto session = open_sim_session(options_for(student_source()));
  const CallResult result = session->call({"mix",
                                           {integer(-1),
                                            {ValueKind::kDouble, std::bit_cast<uint64_t>(0.5)},
                                            integer(2),
                                            single(0.25F),
                                            integer(4),
                                            integer(8),
                                            integer(16),
                                            integer(32),
                                            integer(64),
                                            {ValueKind::kHostMemory, 0, std::vector<std::byte>(4)}},
                                           ValueKind::kDouble});
  REQUIRE(result.returned);
  CHECK(std::bit_cast<double>(result.bits) == 0.75);
  int sum = 0;
  std::memcpy(&sum, result.host_memory.at(0).data(), sizeof sum);
  CHECK(sum == 125);
}

TEST_CASE("whatever host code does in a lesson is a finding") {
  struct Case {
    std::string entry;
    FindingKind kind;
    std::string text;
    bool returns = false;
  };
  const std::string source = student_source();
  const SimSessionOptions options = options_for(source);
  for (const Case& wanted : std::vector<Case>{
           {"overrun", FindingKind::kOutOfBounds, "`spare`", true},
           {"steal", FindingKind::kApiError, "cudaFree failed", true},
           {"dereference", FindingKind::kInvalidPointer, "`in`, which is device memory"},
           {"leave", FindingKind::kCrash, "exit() ended the process"},
           {"vanish", FindingKind::kCrash, "exited with code 0"},
           {"crash", FindingKind::kCrash, "null"},
           {"babble", FindingKind::kCrash, "not a message"},
           {"spin", FindingKind::kTimeout, "still running"},
           {"flood", FindingKind::kCrash, "printed more than 1000 bytes"},
           {"absent", FindingKind::kCompileError, "no extern \"C\" function `absent`"}}) {
    INFO(wanted.entry);
    const auto session = open_sim_session(options);
    const DeviceAddress in = upload(*session, {1, 2});
    const CallResult result = session->call({wanted.entry, {address(in)}});
    CHECK(result.returned == wanted.returns);
    CHECK(session->usable() == wanted.returns);
    CHECK(result.output.size() <= options.output_limit);
    CHECK(session->read(in).bytes.size() == 8);
    REQUIRE(result.execution.findings.size() == 1);
    const Finding& finding = result.execution.findings[0];
    const std::vector<int> marked = testing::marked_lines(source, wanted.entry);
    CHECK(finding.kind == wanted.kind);
    CHECK(finding.is_error());
    CHECK_THAT(report::worded(finding).message, has_text(wanted.text));
    CHECK(finding.file == kName);
    CHECK(finding.line == (marked.empty() ? 0 : marked[0]));
  }
}

TEST_CASE("a call that the stand-in lacks is unsupported, by name and line") {
  const auto session = open_sim_session(options_for(
      "extern \"C\" void run(cudaTextureObject_t made) {\n  cudaDestroyTextureObject(made);\n}\n"));
  const std::vector<Finding> findings = session->call({"run"}).execution.findings;
  REQUIRE(findings.size() == 1);
  CHECK(findings[0].kind == FindingKind::kUnsupported);
  CHECK(report::worded(findings[0]).message ==
        "the simulator does not support textures (`cudaDestroyTextureObject`)");
  CHECK(findings[0].line == 2);
}

TEST_CASE("a buffer is named as its allocation's source names it") {
  CHECK(buffer_name_from({"CHECK(cudaMalloc((void **)&d_out, n));"}) == "d_out");
  CHECK(buffer_name_from({"cudaMalloc(reinterpret_cast<void**>(&(m.rows[i])), n);"}) ==
        "m.rows[i]");
  CHECK(buffer_name_from({"cudaMallocManaged(\n    &grid->cells, n);"}) == "grid->cells");
  CHECK(buffer_name_from({"cudaHostRegister(samples, n, 0);"}) == "samples");
  CHECK(buffer_name_from({"thrust::device_vector<float> d_x(n);"}) == "d_x");
  CHECK(buffer_name_from({"cudaMalloc(out, n);", "make(&d_b, n);"}) == "d_b");
  CHECK(buffer_name_from({"cudaMalloc(&p, n);\n  return p;\n}", "float* d_a = make(n);"}) == "d_a");
  CHECK(buffer_name_from({"cudaMalloc(&p, n);\n  return 0;\n}", "int code = test(n);"}) == "p");
  CHECK_FALSE(buffer_name_from({"cudaMalloc(&a, n); cudaMalloc(&b, n);"}));
  CHECK_FALSE(buffer_name_from({"thrust::sort(a.begin(), a.end());"}));
  CHECK_FALSE(buffer_name_from({""}));
}

TEST_CASE("a worker returns its result, its error or the cause of its death") {
  CHECK(run_in_worker([] { return std::string(200'000, 'x'); }).size() == 200'000);
  CHECK_THROWS_AS(run_in_worker([]() -> std::string { throw support::UsageError("no"); }),
                  support::UsageError);
  CHECK_THROWS_WITH(run_in_worker([]() -> std::string { throw std::logic_error("why"); }), "why");
  CHECK_THROWS_WITH(run_in_worker([] { return std::to_string(raise(SIGKILL)); }),
                    has_text("the grader's worker died"));
  const auto hoard = [] {
    const std::string bytes(size_t{300} << 20, 'x');
    return bytes.substr(0, sleep(20));
  };
  CHECK_THROWS_WITH(run_in_worker(hoard, {.memory_bytes = size_t{200} << 20}),
                    "the grader's worker used up its 200 MB of memory");
}

}  // namespace
}  // namespace warpschool::sessions
