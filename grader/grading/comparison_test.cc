#include "grading/comparison.h"

#include <cstring>

#include "execution/gpu/guarded_buffer.h"
#include "grading/budgets.h"
#include "grading/finding_fold.h"
#include "report/wording.h"
#include "testing/catch.h"

namespace warpschool::grading {
namespace {

using lesson::Expected;
using results::quote;
using testing::has_text;
using Written = std::function<std::optional<float>(size_t)>;

double decode_float(const void* element) {
  float value = 0;
  std::memcpy(&value, element, sizeof(value));
  return value;
}

float truth(size_t index) { return static_cast<float>(index * index % 1009 + 1); }

// Judges a buffer that 4 blocks of 256 threads filled through `written`.
std::optional<results::Finding> judged(size_t count, const Written& written, size_t columns = 0,
                                       size_t sample = 0, results::Dim3 grid = {4, 1, 1}) {
  const std::vector<lesson::BufferRequest> buffers = {
      {"out", lesson::Role::kOutput, "float", 4, count, {columns}, nullptr, decode_float}};
  sessions::BufferContents contents{std::vector<std::byte>(count * 4),
                                    std::vector(count * 4, sessions::Writer::kNobody)};
  for (size_t index = 0; index < count; ++index) {
    const std::optional<float> value = written(index);
    if (!value) continue;
    std::memcpy(&contents.bytes[index * 4], &*value, 4);
    std::fill_n(&contents.writers[index * 4], 4, sessions::Writer::kKernel);
  }
  const results::Execution execution{.launches = {{.grid = grid, .block = {256, 1, 1}}}};
  const std::function<Expected(size_t)> expected = [](size_t index) {
    return lesson::rounded(truth(index));
  };
  return judge({buffers[0], contents, expected}, sample, {buffers, execution}).finding;
}

std::string message(size_t count, const Written& written, size_t columns = 0) {
  return report::worded(judged(count, written, columns).value_or(results::Finding())).message;
}

Written right_where(const std::function<bool(size_t)>& holds) {
  return [=](size_t index) { return holds(index) ? std::optional(truth(index)) : std::nullopt; };
}

}  // namespace

TEST_CASE("a byte that holds the poison of a GPU may be untouched or a result") {
  const sessions::BufferSpec spec{"out", "byte", 1, 3, 0, sessions::BufferRole::kOutput};
  const std::vector bytes = {std::byte{0xF7}, std::byte{0x7F}, std::byte{5}};
  const sessions::BufferContents contents{bytes, gpu::GuardedBuffer(spec, 0, 0).writers(bytes)};
  const lesson::BufferRequest buffer{
      .element_size = 1, .count = 3, .decode = [](const void* element) -> double {
        return *static_cast<const uint8_t*>(element);
      }};
  const std::function<Expected(size_t)> unused;
  const Comparison comparison{buffer, contents, unused};
  CHECK(comparison.state(0, lesson::untouched()) == ElementState::kRight);
  CHECK(comparison.state(1, lesson::untouched()) == ElementState::kRight);
  CHECK(comparison.state(2, lesson::untouched()) == ElementState::kWrong);
  CHECK(comparison.state(1, lesson::exactly(0x7F)) == ElementState::kRight);
  CHECK(comparison.state(1, lesson::exactly(5)) == ElementState::kWrong);
}

TEST_CASE("the place of the wrong elements is named") {
  CHECK_FALSE(judged(1000, truth));
  CHECK(message(1000, right_where([](size_t i) { return i < 256; })) ==
        "wrong result in `out`: only block 0 is right");
  CHECK(report::worded(judged(1000, right_where([](size_t i) { return i < 256; }), 0, 0, {2, 2, 1})
                           .value_or(results::Finding()))
            .message == "wrong result in `out`: only block (0, 0) is right");
  CHECK_THAT(message(1000, right_where([](size_t i) { return i < 999; })),
             has_text("the last element was never written"));
  CHECK_THAT(message(1000, right_where([](size_t i) { return i % 256 < 128; })),
             has_text("in every 256 elements, only the first 128 are right"));
  CHECK_THAT(message(1000, right_where([](size_t i) { return i % 50 < 48; }), 50),
             has_text("the last 2 columns were never written"));
  CHECK_THAT(message(1000, right_where([](size_t i) { return i < 800; }), 50),
             has_text("the last 4 rows were never written"));
}

TEST_CASE("one wrong element is no period") {
  CHECK(message(256, right_where([](size_t i) { return i != 206; })) ==
        "wrong result in `out`: one element was never written (of 256)");
}

TEST_CASE("a short tail shows on the map, with the nudge that fits") {
  const results::Finding finding =
      judged(1040, right_where([](size_t i) { return i < 1024; })).value_or(results::Finding());
  CHECK(report::worded(finding).message ==
        "wrong result in `out`: the last 16 elements were never written");
  CHECK(report::worded(finding).notes ==
        std::vector<std::string>{"first at out[1024]: never written, expected 226",
                                 "0 [" + std::string(56, '#') + "..] 1039",
                                 "# 1024 right   . 16 never written"});
  CHECK(report::worded(finding).nudge ==
        "The grid has 4 blocks, which cover 1024 of the 1040 elements. Does the division that "
        "gives the grid size round up?");
}

TEST_CASE("a pattern that is finer than the map's cells is drawn close up") {
  const auto notes = [](const Written& written, size_t columns) {
    return report::worded(judged(12800, written, columns).value_or(results::Finding())).notes;
  };
  const Written alternating = [](size_t i) { return truth(i) + static_cast<float>(i % 2); };
  const std::string line = "[#x#x#x#x#x#x#x#x#x#x#x#x#x#x#x#x#x#x#x#x#x#x#x#x#x#x#x#x#x#x#x#x]";
  CHECK(notes(alternating, 0).at(3) == "64      " + line);
  CHECK(notes(alternating, 128).at(2) == "rows 0-99   " + line);
  CHECK(notes(alternating, 0).back() == "# 6400 right   x 6400 wrong");
  CHECK(notes(right_where([](size_t i) { return i % 1024 < 512; }), 0).at(2) ==
        "0       [##..##..##..##..##..##..##..##..##..##..##..##..##]");
  CHECK(notes(right_where([](size_t i) { return i < 20; }), 20) ==
        std::vector<std::string>{"first at out[row 1, column 0]: never written, expected 401",
                                 "row 0       [####################]",
                                 "rows 1-639  [....................]",
                                 "# 20 right   . 12780 never written"});
}

TEST_CASE("a grid is blamed for its rounding only if less than a block's share is missing") {
  const auto finding = judged(1900, right_where([](size_t i) { return i < 1024; }));
  CHECK_THAT(report::worded(finding.value_or(results::Finding())).nudge, !has_text("round"));
}

TEST_CASE("what the wrong values share is named") {
  CHECK_THAT(message(500, [](size_t i) { return 2 * truth(i); }),
             has_text("each is 2 times what it should be"));
  CHECK_THAT(message(500, [](size_t i) { return truth(i + 1); }),
             has_text("each holds its neighbour's result"));
  CHECK_THAT(message(500, [](size_t i) { return truth(i + 7); }),
             has_text("the element 7 after it"));
  CHECK_THAT(message(
                 400, [](size_t i) { return truth(i % 20 * 20 + i / 20); }, 20),
             has_text("transposed"));
  CHECK_THAT(message(500, [](size_t i) { return truth(i) * 1.00001F; }),
             has_text("close, but outside the tolerance"));
  CHECK_THAT(message(500, [](size_t) { return std::nanf(""); }), has_text("NaN or infinite"));
}

TEST_CASE("a few values that repeat elsewhere are not called shifted") {
  const Written three = [](size_t i) {
    return i == 10 || i == 12 || i == 17 ? truth(i + 300) : truth(i);
  };
  CHECK(message(500, three) == "wrong result in `out`: 3 elements are wrong (of 500)");
}

TEST_CASE("a sample always takes in both ends") {
  CHECK_FALSE(judged(100000, truth, 0, 256));
  CHECK(judged(100000, right_where([](size_t i) { return i != 99999; }), 0, 256));
  CHECK(judged(100000, right_where([](size_t i) { return i != 0; }), 0, 256));
}

TEST_CASE("every half survives a round trip, and ties go to even") {
  size_t changed = 0;
  for (uint32_t bits = 0; bits < 0x10000; ++bits) {
    const double value = std::bit_cast<lesson::Half>(static_cast<uint16_t>(bits));
    changed += !std::isnan(value) && std::bit_cast<uint16_t>(lesson::Half(value)) != bits ? 1 : 0;
  }
  CHECK(changed == 0);
  CHECK(static_cast<double>(std::bit_cast<lesson::Half>(uint16_t{0x8001})) == -0x1p-24);
  CHECK(static_cast<double>(std::bit_cast<lesson::Half>(uint16_t{0x7BFF})) == 65504);
  CHECK(std::isnan(static_cast<double>(std::bit_cast<lesson::Half>(uint16_t{0x7C01}))));
  CHECK(static_cast<double>(lesson::Half(2049)) == 2048);
  CHECK(static_cast<double>(lesson::Half(2051)) == 2052);
  CHECK(std::isinf(static_cast<double>(lesson::Half(65520))));
}

TEST_CASE("a formula reads its names, and not the text that looks like one") {
  CHECK(reads({"max(1, 0 * registers)"}, "registers"));
  CHECK_FALSE(reads({"max_registers + executed('*registers*')"}, "registers"));
  CHECK_FALSE(reads({""}, "registers"));
}

TEST_CASE("a broken budget shows the count, the limit, the line and one warp") {
  results::LineProfile frugal{.file = "k.cu", .line = 3};
  frugal.counters[results::Counter::kGlobalLoadRequests] = 1;
  frugal.counters[results::Counter::kGlobalLoadSectors] = 4;
  results::LineProfile wasteful = frugal;
  wasteful.line = 4;
  wasteful.counters[results::Counter::kGlobalLoadSectors] = 32;
  wasteful.costliest = {
      {.buffer = "x", .element_size = 4, .width = 4, .active = 0b11, .offsets = {0, 400}}};
  results::Execution execution{
      .launches = {{.counters = frugal.counters, .lines = {frugal, wasteful}}}};
  execution.launches[0].counters += wasteful.counters;

  const results::Params params;
  const course::Budget budget{.name = "sectors per request",
                              .measure = {"global_load_sectors / global_load_requests"},
                              .at_most = {{"4"}}};
  const results::Finding finding = apply_budget(budget, execution, params, {execution, params})
                                       .finding.value_or(results::Finding());
  CHECK(report::worded(finding).message == "sectors per request: 18, and the budget is at most 4");
  CHECK(finding.line == 4);
  REQUIRE(report::worded(finding).notes.size() == 5);
  CHECK(report::worded(finding).notes[2] == "element       0    100");
  CHECK(report::worded(finding).notes[3] == "sectors  [#.......] [....#...]");

  execution.launches[0].lines[1].counters[results::Counter::kGlobalLoadBytes] = 8;
  const course::Budget total{
      .name = "bytes", .measure = {"global_load_bytes"}, .at_least = {{"9"}}};
  const results::Finding undrawn = apply_budget(total, execution, params, {execution, params})
                                       .finding.value_or(results::Finding());
  CHECK(undrawn.line == 4);
  CHECK(report::worded(undrawn).notes.empty());

  execution.launches[0].lines[1].costliest[0].line = 9;
  const results::Finding of_helper = apply_budget(budget, execution, params, {execution, params})
                                         .finding.value_or(results::Finding());
  CHECK(of_helper.line == 9);
  CHECK(of_helper.other_line == 4);

  execution.launches[0].lines[1].costliest = {{.line = 9}};
  const results::Finding of_no_request =
      apply_budget(budget, execution, params, {execution, params}).finding.value();
  CHECK(of_no_request.line == 9);
  CHECK(of_no_request.notes.size() == 1);
}

TEST_CASE("budgets whose names begin alike are not folded into one") {
  FindingFold fold("k.cu");
  const results::Execution execution;
  const results::Params params;
  for (const char* name : {"loads: in all", "loads: of x", "loads: in all"}) {
    const course::Budget budget{.name = name, .measure = {"2"}, .at_most = {{"1"}}};
    fold.add({apply_budget(budget, execution, params, {execution, params}).finding.value()},
             params);
  }
  CHECK(fold.findings().size() == 2);
}

TEST_CASE("one mistake is shown once, and hides no other") {
  constexpr auto kWrong = results::FindingKind::kWrongResult;
  FindingFold fold("k.cu");
  fold.add({{.kind = kWrong, .message = quote("3 wrong"), .buffer = "sums"}}, {{"n", 3}});
  fold.add({{.kind = kWrong, .message = quote("4 wrong"), .buffer = "sums"}}, {{"n", 4}});
  fold.add({{.kind = kWrong, .message = quote("5 wrong"), .buffer = "count"}}, {{"n", 5}});
  fold.add({{.kind = kWrong, .message = quote("gives 6"), .nudge = quote("Mind the units.")}},
           {{"n", 6}});
  fold.add({{.kind = kWrong, .message = quote("gives 7"), .nudge = quote("Mind the units.")}},
           {{"n", 7}});
  fold.add({{.kind = kWrong, .message = quote("no warm-up"), .nudge = quote("Run it once.")}},
           {{"n", 8}});
  std::vector<std::string> messages;
  for (const results::Finding& finding : fold.findings())
    messages.push_back(report::worded(finding).message);
  CHECK(messages == std::vector<std::string>{"3 wrong", "5 wrong", "gives 6", "no warm-up"});
}

}  // namespace warpschool::grading
