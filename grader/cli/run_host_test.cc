// `run` on what host code does: its mistakes, streams, graphs, cuBLAS and linking.
#include <fmt/format.h>

#include "report/wording.h"
#include "support/text.h"
#include "testing/catch.h"
#include "testing/corpus_run.h"
#include "testing/marks.h"
#include "testing/paths.h"

namespace warpschool::cli {
namespace {

using results::Finding;
using results::FindingKind;
using testing::has_text;
using testing::programs;
using testing::Run;
using testing::run;

struct Mistake {
  std::string name;
  FindingKind kind;
  std::string text;
  bool is_error = true;
};

// Given its name, the program makes a mistake on the line that is marked with it, and no other.
void check_mistakes(const std::string& file, const std::string& options,
                    const std::vector<Mistake>& mistakes) {
  const std::string source = support::read_file(programs() / file);
  for (const Mistake& wanted : mistakes) {
    const Run result = run(fmt::format("{} {} -- {}", file, options, wanted.name));
    INFO(wanted.name << "\n" << result.err);
    CHECK(result.exit_code == (wanted.is_error ? 1 : 0));
    CHECK(result.execution.findings.size() == 1);
    if (result.execution.findings.empty()) continue;
    const Finding& finding = result.execution.findings[0];
    const std::vector<int> marked = testing::marked_lines(source, wanted.name);
    CHECK(finding.kind == wanted.kind);
    CHECK_THAT(report::worded(finding).message, has_text(wanted.text));
    CHECK(finding.file == file);
    CHECK(finding.line == (marked.empty() ? 0 : marked[0]));
  }
}

// The groups print in turn what they printed on a GPU. The correct ones get no finding at all.
void check_recording(const std::string& program, const std::string& options,
                     const std::vector<std::string>& correct,
                     const std::vector<std::string>& wrong) {
  std::string output;
  for (const auto* groups : {&correct, &wrong}) {
    for (const std::string& group : *groups) {
      const Run result = run(fmt::format("host/{}.cu {} -- {}", program, options, group));
      INFO(group << "\n" << result.err);
      CHECK(result.execution.findings.empty() == (groups == &correct));
      output += result.out;
    }
  }
  const std::vector<std::string> got = support::split_lines(output);
  const std::vector<std::string> expected =
      support::split_lines(support::read_file(programs() / fmt::format("host/{}.txt", program)));
  CHECK(got.size() == expected.size());
  for (size_t i = 0; i < std::min(got.size(), expected.size()); ++i) CHECK(got[i] == expected[i]);
}

TEST_CASE("run finds mistakes in host code, at their lines") {
  check_mistakes(
      "host/mistakes.cu", "--max-host-seconds 1 --max-instructions 100000",
      {{"overrun", FindingKind::kOutOfBounds, "`d_small`"},
       {"helper-overrun", FindingKind::kOutOfBounds, "`d_made`"},
       {"freed-by-host", FindingKind::kInvalidPointer, "`d_gone`"},
       {"dereference", FindingKind::kInvalidPointer, "dereferences `d_data`"},
       {"double-free", FindingKind::kApiError, "`d_data`, which has been freed"},
       {"free-after-reset", FindingKind::kApiError, "`items`, which has been freed", false},
       {"symbol-as-pointer", FindingKind::kApiError, "should be on the device"},
       {"wild-host-pointer", FindingKind::kInvalidPointer, "cudaMemcpy accessed host memory"},
       {"never-written", FindingKind::kUninitializedRead, "nothing has written", false},
       {"huge", FindingKind::kApiError, "1099511627776 bytes do not fit"},
       {"early-managed", FindingKind::kRace, "`values` while the kernel `number` may still"},
       {"early-variable", FindingKind::kRace, "`total` while the kernel `count` may still"},
       {"wrong-stream", FindingKind::kRace, "`results` while cudaMemcpyAsync may still"},
       {"early-reuse", FindingKind::kRace, "overwrites `staging`"},
       {"early-input", FindingKind::kRace, "overwrites `values` while the kernel `look`"},
       {"missing-event", FindingKind::kRace, "`look` reads `d_data` while cudaMemcpyAsync in"},
       {"non-blocking", FindingKind::kRace, "cudaMemcpy reads `d_data` while the kernel"},
       {"short-host-buffer", FindingKind::kOutOfBounds, "writes 16384 bytes of a host buffer"},
       {"early-time", FindingKind::kApiError, "nothing has waited for the events"},
       {"managed-after-free", FindingKind::kInvalidPointer, "`values` after it was freed"},
       {"unflushed", FindingKind::kApiError, "output may never appear", false},
       {"null", FindingKind::kCrash, "null"},
       {"exception", FindingKind::kCrash, "aborted"},
       {"recursion", FindingKind::kCrash, "overflowed its stack"},
       {"loop", FindingKind::kTimeout, "still running"},
       {"launch-loop", FindingKind::kTimeout, "keeps calling"},
       {"garbage", FindingKind::kCrash, "not a message"}});
}

TEST_CASE("run takes nothing for a wait that is none, and knows the sizes of host variables") {
  check_mistakes(
      "host/stream_mistakes.cu", "",
      {{"stack-word", FindingKind::kOutOfBounds, "8 bytes of the host variable `flag`"},
       {"stack-array", FindingKind::kOutOfBounds, "44 bytes of the host variable `rows`"},
       {"global-array", FindingKind::kOutOfBounds, "`small_table`, which has room for 16"},
       {"per-thread", FindingKind::kRace, "in another stream"},
       {"stream-query", FindingKind::kRace, "`results` while cudaMemcpyAsync may still"},
       {"event-query", FindingKind::kRace, "`results` while cudaMemcpyAsync may still"},
       {"callback", FindingKind::kRace, "`results` while cudaMemcpyAsync may still"},
       {"slow-host", FindingKind::kRace, "`results` while cudaMemcpyAsync may still"},
       {"earlier-thread-ends", FindingKind::kRace, "`results` while cudaMemcpyAsync may still"},
       {"wild-argument", FindingKind::kInvalidPointer, "invalid pointer (0x123456789000)"},
       {"host-argument", FindingKind::kInvalidPointer, "host memory"},
       {"wild-copy", FindingKind::kApiError, "invalid pointer (0x123456789000)"},
       {"wild-free", FindingKind::kApiError, "no memory"},
       {"large-copy-from-nowhere", FindingKind::kInvalidPointer, "cudaMemcpy accessed host memory"},
       {"callback-then-kernel", FindingKind::kRace, "in another stream"},
       {"after-reset", FindingKind::kApiError, "cudaDeviceReset has destroyed the event"},
       {"no-edge", FindingKind::kRace, "in another branch of the graph"},
       {"early-graph", FindingKind::kRace, "`results` while cudaMemcpyAsync may still"},
       {"leak", FindingKind::kApiError, "4 buffers that are never freed", false},
       {"no-byte", FindingKind::kApiError, "sets every byte to 0xe8", false}});
  CHECK(run("host/stream_mistakes.cu -- stream-zero").execution.findings.empty());
  check_mistakes("host/stream_mistakes.cu", "--nvcc-flag=--default-stream=per-thread",
                 {{"stream-zero", FindingKind::kRace, "in another stream"}});

  std::vector<FindingKind> kinds;
  for (const Finding& finding : run("host/stream_mistakes.cu -- in-order").execution.findings)
    kinds.push_back(finding.kind);
  CHECK(kinds ==
        std::vector{FindingKind::kApiError, FindingKind::kOutOfBounds, FindingKind::kApiError});
}

TEST_CASE("a callback is a wait if the program waits for its signal") {
  // With these seconds, only a spin that counts is let go by the clock before the test's own limit.
  for (const auto& [way, seconds] : {std::pair("by-spinning", 100'000),
                                     {"by-sleeping", 100'000},
                                     {"on-a-condition", 100'000},
                                     {"in-another-thread", 100'000},
                                     {"by-counting", 1}}) {
    const Run result =
        run(fmt::format("host/stream_mistakes.cu --max-host-seconds {} -- waits-{}", seconds, way));
    INFO(way << "\n" << result.err);
    CHECK(result.exit_code == 0);
    CHECK(result.execution.findings.empty());
  }
}

TEST_CASE("graphs, capture and stream attributes answer as on a GPU") {
  const auto groups = [](const char* names) { return support::split(names, ' '); };
  check_recording(
      "graphs", "", groups("capture updates nodes waits"),
      groups("attributes node-errors capture-errors stream-after-reset event-after-reset"));
}

TEST_CASE("cuBLAS answers as on a GPU, and its operands are checked") {
  check_recording("blas", "--nvcc-flag=-lcublas", {"products", "vectors"}, {"errors"});
  check_mistakes(
      "host/blas.cu", "--nvcc-flag=-lcublas",
      {{"row-major", FindingKind::kOutOfBounds, "cublasSgemm reads past the end of `a`"},
       {"short-ld", FindingKind::kApiError, "`ldb` is 4, and must be at least 6"},
       {"huge-batch", FindingKind::kOutOfBounds, "writes past the end of `c`"},
       {"beta", FindingKind::kUninitializedRead, "reads `c` where nothing has been written"},
       {"host-matrix", FindingKind::kInvalidPointer, "was given host memory for `A`"},
       {"other-stream", FindingKind::kRace, "cublasSaxpy reads `c` while the kernel `clear`"},
       {"early-result", FindingKind::kRace, "`shared` while cublasSgemm may still"}});
}

TEST_CASE("the header for a toolkit without cuBLAS gives the same answers") {
  const fs::path folder = testing::source_dir() / "grader/execution/guest/sim/include";
  check_recording("blas", "-I " + support::shell_word(folder), {"products", "vectors"}, {"errors"});
}

TEST_CASE("run links device code with -rdc") {
  const std::string command = "host/linked_main.cu host/linked_part.cu --nvcc-flag=-rdc=true";
  const Run linked = run(command);
  CHECK(linked.err.empty());
  CHECK(linked.out == "first other 1105 1200\n");
  const Finding overrun = run(command + " -- further").execution.findings.at(0);
  CHECK(overrun.file == "host/linked_part.cu");
  CHECK(overrun.kernel == "first");
  CHECK(std::vector{overrun.line} ==
        testing::marked_lines(support::read_file(programs() / overrun.file), "here"));
}

}  // namespace
}  // namespace warpschool::cli
