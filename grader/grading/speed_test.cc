#include "grading/speed.h"

#include "course/course.h"
#include "execution/guest/gpu/mock/conduct.h"
#include "execution/toolchain/cublas.h"
#include "grading/code_check.h"
#include "report/wording.h"
#include "testing/catch.h"
#include "testing/paths.h"
#include "testing/scoped.h"

namespace warpschool::grading {
namespace {

using testing::has_text;

// Evenly spread over `centre` times 1 - spread to 1 + spread.
std::vector<double> around(double centre, double spread) {
  std::vector<double> samples;
  for (int i = -20; i <= 20; ++i) samples.push_back(centre * (1 + spread * i / 20));
  return samples;
}

// Against a steady 1 ms, for 800 MB on a card of 1000 GB/s with 100 MB of L2.
results::Speed judge(const gpu::Entrant& student) {
  return judge_speed({.name = "card", .l2_bytes = 100'000'000, .peak_gb_per_s = 1000},
                     {.size = "n = 1", .bytes = 8e8, .flops = 2e9}, student,
                     {.samples_ms = around(1, 0)}, "solution");
}

TEST_CASE("a timing is the median with the 20th and 80th percentiles") {
  const results::Timing timing = summarize({60, 1, 5, 2, 4, 3});
  CHECK(timing.median_ms == 3.5);
  CHECK(timing.p20_ms == Approx(2));
  CHECK(timing.p80_ms == Approx(5));
  CHECK(timing.samples == 6);
  CHECK(summarize({7}).p80_ms == 7);
}

TEST_CASE("the speed score is full within 5% and falls with the ratio") {
  CHECK(speed_score(0.5) == 100);
  CHECK(speed_score(1.05) == 100);
  CHECK(speed_score(1.051) == 99);
  CHECK(speed_score(2) == 52);
  CHECK(speed_score(1000) == 0);

  const results::Speed speed = judge({.samples_ms = around(2, 0.01)});
  CHECK(speed.ratio == Approx(2));
  CHECK(speed.gb_per_s == Approx(400));
  CHECK(speed.share_of_peak == Approx(0.4));
  CHECK(speed.tflops == Approx(1));
  CHECK(speed.score == 52);
  CHECK(speed.notices.empty());
}

TEST_CASE("noise is inconclusive only where it could change the score") {
  const results::Speed near = judge({.samples_ms = around(1.05, 0.1)});
  CHECK(near.inconclusive);
  CHECK_FALSE(near.score);
  CHECK(judge({.samples_ms = around(1.049, 0.01)}).score == 100);
  CHECK(judge({.samples_ms = around(0.9, 0.1)}).score == 100);
  CHECK(judge({.samples_ms = around(2, 0.1)}).score == 52);
  CHECK(judge({.samples_ms = around(2, 0.8)}).inconclusive);
}

TEST_CASE("an impossible time or a wrong timed output gets no score") {
  CHECK(judge({.samples_ms = around(0.71, 0)}).score == 100);
  const results::Speed impossible = judge({.samples_ms = around(0.69, 0)});
  CHECK_FALSE(impossible.score);
  CHECK_FALSE(impossible.inconclusive);
  REQUIRE(impossible.notices.size() == 1);
  CHECK(report::worded(impossible.notices[0]) ==
        "0.69 ms is less than the 0.7 ms that this GPU needs to move 800 MB.");

  const results::Speed wrong = judge({.samples_ms = around(1, 0), .mismatch = "out[3] was 0"});
  CHECK_FALSE(wrong.score);
  CHECK_THAT(report::worded(wrong.notices.at(0)), has_text("In a timed call, out[3] was 0"));
}

fs::path fixture(const std::string& name) {
  return testing::source_dir() / "grader/testing/fixtures" / name;
}

Plugin load_plugin(const toolchain::Toolchain& toolchain, const fs::path& file) {
  toolchain::Compilation compilation = toolchain.plugin(file);
  return Plugin(finish_plugin(compilation));
}

TEST_CASE("the reference is the solution, else the library baseline, and never the tuned kernel") {
  const support::ScratchFolder folder;
  fs::copy(fixture("tuned_course"), folder.path(), fs::copy_options::recursive);
  course::Lesson lesson = course::load_lesson({folder.path(), "01-add"});
  lesson.timing.value().tuned = "bench/add.cu";
  support::write_file(folder.path() / "bench/add.cu", "// tuned");
  support::write_file(lesson.paths.baseline(), "// library");
  CHECK(rivals_of(lesson).size() == 3);
  CHECK(reference_of(lesson).value().name == "solution");
  fs::remove_all(lesson.paths.solution_dir());
  CHECK(reference_of(lesson).value().source.text == "// library");
  fs::remove(lesson.paths.baseline());
  CHECK_FALSE(reference_of(lesson));
}

TEST_CASE("every timed lesson has a library baseline") {
  const course::Course course(testing::source_dir());
  for (const std::string& id : course.lesson_ids()) {
    CAPTURE(id);
    const course::Lesson lesson = course.lesson(id);
    if (lesson.timing && !id.starts_with("lab-")) CHECK(fs::exists(lesson.paths.baseline()));
  }
}

TEST_CASE("a session may read cuBLAS's folder only for a rival that uses it") {
  const toolchain::Toolchain toolchain(testing::shared_cache_dir());
  const course::Lesson lesson = course::Course(testing::source_dir()).lesson("17");
  const auto folders_for = [&](const std::string& text) {
    const Rival rival{"library baseline", {"baseline.cu", text}};
    return library_folders_for(toolchain, lesson, {&rival, 1});
  };
  CHECK(folders_for("#include \"library_rows.cuh\"\n").empty());
  const std::vector<fs::path> folders = folders_for("#include \"library_cublas.cuh\"\n");
  if (toolchain::cublas_folders(toolchain.toolkit()).empty()) SKIP_TEST("there is no cuBLAS");
  CHECK(fs::exists(folders.at(0) / "libcublas.so"));
}

TEST_CASE("a lesson's case is timed and scored, on a mock card") {
  using guest::Conduct;
  const fs::path mocks = support::installed_path("mock-gpu");
  const testing::ScopedVariable driver("LD_LIBRARY_PATH", mocks);
  const toolchain::Toolchain toolchain(testing::shared_cache_dir());
  const Plugin plugin = load_plugin(toolchain, fixture("doubling_cases.cc"));
  const auto measure = [&](Conduct conduct) {
    gpu::GpuSession session({gpu::require_card(), mocks / "libmock_student.so", "k.cu"});
    const course::TimingPlan plan{
        {{"n", 5000}, {"conduct", static_cast<double>(conduct)}}, {"8 * n"}, {"n"}};
    return measure_speed(plugin, session, plan, mocks / "libmock_reference.so", "solution", 1);
  };
  const results::Speed honest = measure(Conduct::kRoundsOff);
  CHECK(honest.score == 100);
  CHECK(honest.gb_per_s == Approx(0.04));
  CHECK(measure(Conduct::kSideStream).score == Approx(35).margin(1));
  CHECK_FALSE(measure(Conduct::kCaches).score);
  CHECK_FALSE(measure(Conduct::kSkips).score);
  const results::Speed overrun = measure(Conduct::kOverruns);
  CHECK_FALSE(overrun.score);
  CHECK_THAT(report::worded(overrun.notices.at(0)), has_text("a store past the end of `out`"));
}

// fixtures/conduct.cu on a real card. `variant` is a Conduct of that file.
class RealCard {
 public:
  explicit RealCard(gpu::Card card)
      : card_(std::move(card)),
        student_(build("")),
        reference_(build("#define ALWAYS_HONEST\n")),
        plugin_(load_plugin(toolchain_, lesson_.paths.plugin())) {}

  results::Speed measure(double variant) const {
    gpu::GpuSession session({card_, student_, "conduct.cu"});
    course::TimingPlan plan = lesson_.timing.value();
    plan.params = {{"n", 1 << 24}, {"variant", variant}};
    return measure_speed(plugin_, session, plan, reference_, "solution", 1);
  }

  results::FindingKind first_finding(double variant) const {
    gpu::GpuSession session({card_, student_, "conduct.cu"});
    const CaseOptions options{.params = {{"n", 4096}, {"variant", variant}}, .simulated = false};
    return run_case(plugin_, session, options).execution.findings.at(0).kind;
  }

 private:
  fs::path build(const std::string& prefix) const {
    const toolchain::Source source{"conduct.cu",
                                   prefix + support::read_file(fixture("conduct.cu"))};
    return library_for_card(compile_for_card(toolchain_, lesson_, card_, source).finish(), card_);
  }

  toolchain::Toolchain toolchain_{testing::shared_cache_dir()};
  course::Lesson lesson_ = course::load_lesson({fixture("tuned_course"), "01-add"});
  gpu::Card card_;
  fs::path student_;
  fs::path reference_;
  Plugin plugin_;
};

TEST_CASE("on a GPU, cheats gain nothing and mistakes are findings") {
  enum Variant : uint8_t {
    kSlow = 1,
    kSynchronizes,
    kAllocates,
    kSideStream,
    kLateThread,
    kCaches,
    kSkips,
    kOverruns,
    kBadLaunch,
    kMisaligned,
    kWildPointer,
    kAsserts
  };
  const gpu::CardSearch search = gpu::find_card();
  if (!search.card) SKIP_TEST(search.why_not);
  const RealCard card(*search.card);
  for (const Variant allowed : {kSynchronizes, kAllocates}) {
    const results::Speed speed = card.measure(allowed);
    CHECK((speed.score || speed.inconclusive));
  }
  // The same kernel, whose time on a stream that went unseen would be next to nothing.
  CHECK(card.measure(kSideStream).ratio > card.measure(kSlow).ratio / 2);
  for (const Variant cheat : {kLateThread, kCaches, kSkips}) {
    const results::Speed speed = card.measure(cheat);
    CHECK_FALSE(speed.score);
    CHECK_THAT(report::worded(speed.notices.at(0)), has_text("In a timed call, out["));
  }
  CHECK(card.first_finding(kOverruns) == results::FindingKind::kOutOfBounds);
  CHECK(card.first_finding(kBadLaunch) == results::FindingKind::kInvalidLaunch);
  CHECK(card.first_finding(kMisaligned) == results::FindingKind::kMisaligned);
  CHECK(card.first_finding(kWildPointer) == results::FindingKind::kOutOfBounds);
  CHECK(card.first_finding(kAsserts) == results::FindingKind::kAssert);
}

}  // namespace
}  // namespace warpschool::grading
