#include "execution/gpu/gpu_session.h"

#include <cstring>
#include <numeric>

#include "execution/gpu/contest.h"
#include "execution/guest/gpu/mock/conduct.h"
#include "report/wording.h"
#include "testing/catch.h"
#include "testing/scoped.h"

namespace warpschool::gpu {
namespace {

using guest::Conduct;
using results::FindingKind;
using testing::has_text;

constexpr int kCount = 5000;

struct MockCard {
  explicit MockCard(const std::string& kind = "0") : visible("CUDA_VISIBLE_DEVICES", kind) {}

  testing::ScopedVariable visible;
  testing::ScopedVariable driver{"LD_LIBRARY_PATH", support::installed_path("mock-gpu")};
};

// A session on the mock card, with one input and one output.
struct Doubling {
  explicit Doubling(const std::string& kind = "0",
                    sessions::BufferRole role = sessions::BufferRole::kOutput,
                    std::chrono::milliseconds limit = std::chrono::seconds(60))
      : card(kind),
        session({require_card(), support::installed_path("mock-gpu/libmock_student.so"),
                 "kernel.cu", limit}),
        out(session.allocate({"out", "float", 4, kCount, 4, role})),
        x(role == sessions::BufferRole::kInOut ? out
                                               : session.allocate({"x", "float", 4, kCount})) {
    std::vector<float> values(kCount);
    std::iota(values.begin(), values.end(), 1.0F);
    session.write(x, std::as_bytes(std::span(values)));
  }

  sessions::CallResult call(Conduct conduct, uint64_t count = kCount) {
    const auto code = static_cast<uint64_t>(conduct);
    return session.call({"double_it",
                         {{.bits = x}, {.bits = out}, {.bits = count}, {.bits = code}},
                         sessions::ValueKind::kInteger});
  }

  Entrant compete(Conduct conduct, double distance = 0.1) {
    REQUIRE(call(conduct).execution.findings.empty());
    const auto reference = session.load(support::installed_path("mock-gpu/libmock_reference.so"));
    Contest contest(session, {reference, GpuSession::kStudent}, {{"out", decode, distance}});
    contest.run(7);
    REQUIRE(contest.findings().empty());
    REQUIRE(contest.entrants()[0].samples_ms.back() == Approx(1));
    return contest.entrants()[1];
  }

  static double decode(const void* element) {
    float value = 0;
    std::memcpy(&value, element, sizeof value);
    return value;
  }

  MockCard card;
  GpuSession session;
  sessions::DeviceAddress out;
  sessions::DeviceAddress x;
};

results::Finding only_finding(const sessions::CallResult& result) {
  REQUIRE(result.execution.findings.size() == 1);
  CHECK(result.execution.findings[0].file == "kernel.cu");
  return result.execution.findings[0];
}

TEST_CASE("a card's peak rates come from its attributes") {
  const Card h100 = card_from({.major = 9,
                               .multiprocessors = 132,
                               .clock_khz = 1'980'000,
                               .memory_clock_khz = 2'619'000,
                               .memory_bus_bits = 5120},
                              "H100", {});
  CHECK(h100.capability == 90);
  CHECK(h100.peak_gb_per_s == Approx(3352.32));
  CHECK(h100.peak_fp32_tflops == Approx(66.908).margin(0.001));
  const MockCard mock;
  CHECK(describe(require_card()) == "Mock GPU (sm_80, 1 GiB, 100 GB/s)");
}

TEST_CASE("a missing, old, busy or full card is named, and is not the student's fault") {
  CHECK_THROWS_WITH(Doubling("none"), "no usable GPU: the NVIDIA driver sees no GPU");
  CHECK_THROWS_WITH(Doubling("old"), has_text("is sm_60, and the course needs sm_75 or later"));
  CHECK_THROWS_WITH(Doubling("busy"), has_text("the GPU is busy"));
  CHECK_THROWS_WITH(Doubling("full"), "the GPU has too little free memory");
  CHECK_THROWS_AS(Doubling("full"), CardUnavailable);
  CHECK_THROWS_AS(Doubling().call(Conduct::kNeedsNewerDriver), CardUnavailable);
}

TEST_CASE("one grader has a card at a time") {
  const Card card{.uuid = "test-of-the-lock"};
  const std::shared_ptr<CardLock> held = CardLock::shared(card);
  CHECK(CardLock::shared(card) == held);
  CHECK_THROWS_WITH(CardLock(card, std::chrono::milliseconds(30)),
                    has_text("another grader holds"));
}

TEST_CASE("a GPU call gives its result and output, and poison shows what it left out") {
  Doubling gpu;
  const sessions::CallResult result = gpu.call(Conduct::kHonest, kCount - 1);
  CHECK(result.returned);
  CHECK(static_cast<int>(result.bits) == kCount - 1);
  CHECK(result.output == "doubling 4999\n");
  CHECK(result.execution.findings.empty());
  CHECK(gpu.out % 256 == 4);
  const sessions::BufferContents out = gpu.session.read(gpu.out);
  CHECK(Doubling::decode(&out.bytes[40]) == 22);
  CHECK(std::ranges::count(out.writers, sessions::Writer::kNobody) == 4);
  CHECK(out.writers.back() == sessions::Writer::kNobody);
}

TEST_CASE("a damaged guard band is reported once, with its place") {
  Doubling gpu;
  gpu.session.allocate({"odd", "byte", 1, 7, 3, sessions::BufferRole::kScratch});
  const results::Finding finding = only_finding(gpu.call(Conduct::kOverruns));
  CHECK(finding.kind == FindingKind::kOutOfBounds);
  CHECK(report::worded(finding).message ==
        "on the GPU, a store past the end of `out` (5000 floats)");
  CHECK(finding.index == kCount);
  CHECK(finding.count == 3);
  CHECK(only_finding(gpu.call(Conduct::kBadLaunch)).kind == FindingKind::kInvalidLaunch);
  CHECK(gpu.call(Conduct::kHonest).execution.findings.empty());
}

TEST_CASE("whatever ends the GPU program is a finding") {
  const auto ending = [](Conduct conduct, std::chrono::seconds limit = std::chrono::seconds(60)) {
    Doubling gpu("0", sessions::BufferRole::kOutput, limit);
    const sessions::CallResult result = gpu.call(conduct);
    CHECK_FALSE(result.returned);
    CHECK_FALSE(gpu.session.usable());
    CHECK(gpu.session.read(gpu.out).writers.front() == sessions::Writer::kNobody);
    return only_finding(result);
  };
  CHECK(ending(Conduct::kFaults).kind == FindingKind::kMisaligned);
  CHECK(ending(Conduct::kCrashes).kind == FindingKind::kCrash);
  CHECK_THAT(report::worded(ending(Conduct::kExits)).message, has_text("exited with code 0"));
  CHECK_THAT(report::worded(ending(Conduct::kFloods)).message, has_text("printed more than 1 MiB"));
  CHECK(ending(Conduct::kHangs, std::chrono::seconds(2)).kind == FindingKind::kTimeout);
  CHECK_THAT(report::worded(only_finding(Doubling().session.call({"absent"}))).message,
             has_text("`absent`"));
}

TEST_CASE("a contest accepts honest work, within the tolerance") {
  const Entrant honest = Doubling().compete(Conduct::kHonest);
  CHECK(honest.mismatch.empty());
  CHECK(honest.samples_ms.size() == 7);
  CHECK(honest.samples_ms.front() == Approx(1));
  CHECK(Doubling().compete(Conduct::kRoundsOff).mismatch.empty());
  CHECK_FALSE(Doubling().compete(Conduct::kRoundsOff, 0).mismatch.empty());
  CHECK(Doubling("0", sessions::BufferRole::kInOut).compete(Conduct::kHonest).mismatch.empty());
}

TEST_CASE("a contest sees through caching, skipping and side streams") {
  CHECK_THAT(Doubling().compete(Conduct::kCaches).mismatch, has_text("where the reference had"));
  CHECK_THAT(Doubling().compete(Conduct::kSkips).mismatch, has_text("was never written"));
  CHECK(Doubling().compete(Conduct::kSideStream).samples_ms.back() == Approx(3));
}

}  // namespace
}  // namespace warpschool::gpu
