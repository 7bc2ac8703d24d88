#include <bit>
#include <cstring>

#include "execution/gpu/contest.h"
#include "execution/toolchain/toolchain.h"
#include "report/wording.h"
#include "testing/catch.h"
#include "testing/paths.h"
#include "testing/python.h"

namespace warpschool::gpu {
namespace {

using sessions::Argument;
using sessions::BufferRole;
using sessions::ValueKind;

Argument floats(GpuSession& session, BufferRole role, size_t count) {
  const auto address = session.allocate({"array", "float", sizeof(float), count, 0, role});
  const std::vector<float> halves(count, 0.5F);
  if (role == BufferRole::kInput) session.write(address, std::as_bytes(std::span(halves)));
  return {.bits = address, .element_name = "float", .count = count};
}

TEST_CASE("on a GPU, a kernel.py is run, and timed in turn with a CUDA library") {
  const std::optional<Card> card = find_card().card;
  const std::optional<toolchain::Python> python = testing::find_python();
  if (!card || !python) SKIP_TEST("it needs a GPU and Triton");
  const fs::path programs = testing::source_dir() / "grader/execution/sessions/programs";
  GpuSession session({.card = *card,
                      .source_name = "kernel.py",
                      .python = python,
                      .source_text = support::read_file(programs / "student.py")});
  const sessions::CallResult tuned = session.call(
      {"tuned_sum",
       {floats(session, BufferRole::kInput, 64), floats(session, BufferRole::kOutput, 1)},
       ValueKind::kDouble});
  for (const results::Finding& finding : tuned.execution.findings)
    FAIL(report::worded(finding).message << tuned.output);
  CHECK(std::bit_cast<double>(tuned.bits) == 32);

  constexpr size_t kCount = 1 << 24;
  session.release_buffers();
  const Argument out = floats(session, BufferRole::kOutput, kCount);
  const Argument two{ValueKind::kFloat, std::bit_cast<uint32_t>(2.0F)};
  REQUIRE(session
              .call({"scale",
                     {floats(session, BufferRole::kInput, kCount), out, two, {.bits = kCount}}})
              .returned);
  const toolchain::Compiled cuda =
      toolchain::Toolchain(testing::shared_cache_dir())
          .library({"student.cu", with_error_probe(support::read_file(programs / "student.cu"))},
                   {.gpu = card->capability})
          .finish();
  Contest contest(session, {session.load(cuda.file), GpuSession::kStudent}, {});
  contest.run(10);
  CHECK(contest.findings().empty());
  CHECK(contest.entrants()[1].mismatch.empty());
  CHECK(contest.entrants()[1].samples_ms.size() == 10);

  const sessions::CallResult failed = session.call({"exception", {out}});
  REQUIRE(failed.execution.findings.size() == 1);
  CHECK_THAT(report::worded(failed.execution.findings[0]).message,
             testing::has_text("ZeroDivisionError, on line"));
}

}  // namespace
}  // namespace warpschool::gpu
