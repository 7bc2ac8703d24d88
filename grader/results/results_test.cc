#include <cmath>

#include "results/accumulate.h"
#include "results/arguments.h"
#include "results/say.h"
#include "results/scorecard.h"
#include "results/tuning.h"
#include "support/files.h"
#include "testing/catch.h"
#include "testing/paths.h"

namespace warpschool::results {
namespace {

using testing::has_text;

Finding full_finding() {
  return {.kind = FindingKind::kRace,
          .severity = Severity::kWarning,
          .message = say<"all(yes, below, huge, whole, endless, name, at, params, list)">(
              true, -1, UINT64_MAX, 2.0, -HUGE_VAL, "out", Dim3{1, 2, 3}, Params{{"n", 4}},
              std::vector<int64_t>{-4, 0, 4}),
          .file = "k.cu",
          .line = 3,
          .column = 4,
          .count = 5,
          .block = Dim3{6, 0, 0},
          .thread = Dim3{7, 8, 9},
          .other_line = 10,
          .kernel = "add",
          .buffer = "out",
          .index = -11,
          .notes = {quote("a note"), say<"outer(inner, none)">(say<"inner">(), Phrase())},
          .nudge = quote("")};
}

Launch launch_at(int line) {
  Launch launch{.kernel = "add", .symbol = "_Z3add", .grid = {2, 1, 1}, .block = {32, 1, 1}};
  launch.counters[Counter::kFlops] = 7;
  launch.instructions["add.f32"] = 2;
  launch.lines = {{"k.cu", line, launch.counters, launch.instructions, {{.offsets = {-4, 8}}}}};
  return launch;
}

TEST_CASE("a phrase's arguments are found by name, and equal numbers are equal") {
  CHECK(argument<std::string>(full_finding().message, "name") == "out");
  CHECK_THROWS_WITH(argument(quote(""), "txet"), "the phrase `quote` has no argument `txet`");
  CHECK(say<"p(a, b)">(1, 2U) == say<"p(b, a)">(int64_t{2}, size_t{1}));
  CHECK(say<"p(a)">(1) != say<"p(a)">(2));
}

TEST_CASE("an outline leaves out numbers and nothing else") {
  const auto outline = [](int count, bool flag, const char* name) {
    return outline_of(say<"p(count, flag, inner)">(count, flag, quote(name)));
  };
  CHECK(outline(1, true, "x has 3") == outline(20, true, "x has 45"));
  CHECK(outline(1, true, "x") != outline(1, false, "x"));
  CHECK(outline(1, true, "x") != outline(1, true, "y"));
}

TEST_CASE("a scorecard comes back from its data whole") {
  const Params params = {{"n", 257}, {"alpha", 0.5}};
  const Scorecard card{.lesson = "01-fill",
                       .status = Status::kIncomplete,
                       .score = 7.5,
                       .rows = {{"q1", "Q1", RowState::kPartial, 1, 2, "b", {"Not (b)."}}},
                       .vetoes = {{VetoKind::kMisconception, quote("no")}},
                       .code = {.evidence = Evidence::kGpu,
                                .cases = {{"tail", params, kBoundaryRow, true, false}},
                                .budgets = {{"loads", params, HUGE_VAL, say<"at_most(most)">(4.0)}},
                                .findings = {full_finding(), {}},
                                .speed = Speed{.score = 52, .notices = {say<"noisy">()}},
                                .launches = {launch_at(3)}},
                       .seed = UINT64_MAX};
  const Scorecard back = scorecard_from_json(scorecard_data(card));
  CHECK(back.code.findings == card.code.findings);
  CHECK(back.code.launches == card.code.launches);
  CHECK(back.code.cases.at(0).params == params);
  CHECK(back.code.budgets.at(0).measured == HUGE_VAL);
  CHECK(back.code.speed.value().notices == card.code.speed->notices);
  CHECK(back.seed == UINT64_MAX);
  CHECK(scorecard_data(back) == scorecard_data(card));
  CHECK(code_report_from_json(code_report_to_json(card.code)).findings == card.code.findings);
}

TEST_CASE("an argument that is no number stays so") {
  const CodeReport report{.findings = {{.message = say<"got(value)">(std::nan(""))}}};
  const CodeReport back = code_report_from_json(code_report_to_json(report));
  CHECK(std::isnan(argument<double>(back.findings.at(0).message, "value")));
}

TEST_CASE("a sweep and a tuning come back from their data, and damage is named") {
  const Sweep sweep{.rows = {{.rates = {std::nullopt, Rate{.gb_per_s = 9}}}},
                    .findings = {full_finding()}};
  CHECK(sweep_from_json(sweep_data(sweep)).findings == sweep.findings);
  CHECK(sweep_from_json(sweep_data(sweep)).rows.at(0).rates.at(1).value().gb_per_s == 9);
  const Tuning tuning{.trials = {{.config = {{"block", 64}}, .findings = {full_finding()}}}};
  CHECK(tuning_from_json(tuning_data(tuning)).trials.at(0).findings == sweep.findings);
  CHECK(tuning_from_json(tuning_data(tuning)).trials.at(0).config == tuning.trials[0].config);
  CHECK_THROWS_WITH(tuning_from_json("{"), has_text("damaged"));
  CHECK_THROWS_WITH(tuning_from_json(R"({"schema": 2})"), has_text("another schema"));
}

TEST_CASE("the sentences of a version 1 scorecard are read as quotations") {
  const Scorecard card = scorecard_from_json(
      support::read_file(testing::source_dir() / "grader/results/testdata/scorecard_v1.json"));
  CHECK(card.status == Status::kFailed);
  CHECK_THAT(argument<std::string>(card.vetoes.at(0).message, "text"), has_text("the given guard"));
  const Finding& overrun = card.code.findings.at(1);
  CHECK(overrun.kind == FindingKind::kOutOfBounds);
  CHECK(overrun.message == quote("store past the end of `out` (10000 floats)"));
  CHECK(overrun.notes.size() == 3);
  CHECK(overrun.nudge ==
        quote("Only the last block is affected. Which of its threads have no element?"));
}

TEST_CASE("params keep their order, and print whole numbers in full") {
  const Params params = merged({{"n", 1}, {"k", 1 / 3.0}}, {{"m", 1e15}, {"n", 134217728}});
  CHECK(to_string(params) == "n = 134217728, k = 0.333333, m = 1e+15");
  CHECK(find_param(params, "m") == 1e15);
  CHECK_FALSE(find_param(params, "x"));
}

TEST_CASE("every counter and kind is found by its own name") {
  for (size_t i = 0; i < kCounterCount; ++i)
    CHECK(counter_named(name_of(static_cast<Counter>(i))) == static_cast<Counter>(i));
  CHECK(name_of(Counter::kGlobalLoads16) == "global_loads_16");
  CHECK_FALSE(counter_named("flop"));
  CHECK(finding_kind_named("over-budget") == FindingKind::kOverBudget);
  CHECK_FALSE(finding_kind_named("overrun"));
}

TEST_CASE("launches add up in all and by line") {
  Launch total = launch_at(3);
  accumulate(total, launch_at(3));
  accumulate(total, launch_at(4));
  CHECK(total.instructions.at("add.f32") == 6);
  REQUIRE(total.lines.size() == 2);
  CHECK(total.lines[0].counters[Counter::kFlops] == 14);
  CHECK(Execution{.launches = {total, launch_at(3)}}.total()[Counter::kFlops] == 28);
}

}  // namespace
}  // namespace warpschool::results
