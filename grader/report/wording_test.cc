#include "report/wording.h"

#include "report/json.h"
#include "report/wording/table.h"
#include "results/index.h"
#include "results/say.h"
#include "support/files.h"
#include "support/text.h"
#include "testing/catch.h"
#include "testing/paths.h"

namespace warpschool::report {
namespace {

using results::Finding;
using results::Phrase;
using results::quote;
using results::say;
using testing::has_text;
using Lines = std::vector<std::string>;

TEST_CASE("a wording's fields give values, formats, counts, choices and forms") {
  const Phrase phrase = say<"any(one, many, below, real, no, name, size, params)">(
      1, 255, -3, 2.5, false, "{x}", results::Dim3{4, 2, 1}, results::Params{{"n", 8}, {"k", 0.5}});
  CHECK(fill("{below} {real} {real:.3f} {many:#x} {name} {}", phrase) ==
        "-3 2.5 2.500 0xff {x} {}");
  CHECK(fill("{one*pass}, {many*pass}", phrase) == "1 pass, 255 passes");
  CHECK(fill("{no?a}{no?b|{one=1?c|d}{many=1?e|f}}{name?g|h}", phrase) == "cfg");
  CHECK(fill("{size} {size/size}", phrase) == "(4, 2, 1) 4 x 2");
  CHECK(fill("{params}; {params: and }", phrase) == "n = 8, k = 0.5; n = 8 and k = 0.5");
}

TEST_CASE("an index has one coordinate for each axis of its block or grid") {
  const auto text = [](results::Dim3 value, results::Dim3 size) {
    return worded(phrase_of(results::index_in(value, size)));
  };
  CHECK(text({1, 0, 0}, {256, 1, 1}) == "1");
  CHECK(text({1, 0, 0}, {16, 16, 1}) == "(1, 0)");
  CHECK(text({0, 1, 0}, {1, 16, 1}) == "(0, 1)");
  CHECK(text({1, 0, 0}, {4, 1, 2}) == "(1, 0, 0)");
}

TEST_CASE("a warp belongs to a block in CUDA, and to a program in Triton") {
  Finding finding{.notes = {say<"warp.name(warp, block)">(2, results::Index{{3, 0, 0}, 2})}};
  CHECK(worded(finding).notes == Lines{"warp 2 of block (3, 0)"});
  finding.file = "kernel.py";
  CHECK(worded(finding).notes == Lines{"warp 2 of program (3, 0)"});
}

TEST_CASE("a missing row, a missing argument and a wrong type are faults") {
  const std::string faults =
      support::join(wording_faults({say<"absent">(), say<"case.on_gpu(card)">("H100"),
                                    say<"extent.bytes(bytes)">("many"), say<"access.load">(),
                                    say<"access.prefetch">(), quote("sound")}),
                    "\n");
  CHECK_THAT(faults, has_text("`absent` has no wording") && has_text("has no argument `gpu`") &&
                         has_text("extent.bytes: ") && has_text("race: nothing says it") &&
                         has_text("access.prefetch/to: it has no row") && !has_text("\nquote: "));
}

TEST_CASE("a finding's nudge is its own, or else that of a phrase in its message") {
  Finding finding{.message =
                      say<"call.failed(call, why)">("cudaEventRecord", say<"event.unknown">())};
  CHECK(worded(finding).nudge == "Was cudaEventCreate called on it first?");
  finding.nudge = quote("");
  CHECK(worded(finding).nudge.empty());
}

TEST_CASE("a note that would be too wide breaks at its semicolon") {
  const auto lines = [](const std::string& start) {
    return worded(Finding{.notes = {say<"with_threads(note, threads)">(quote(start), 2)}}).notes;
  };
  const std::string fits(65, 'x');
  CHECK(lines(fits) == Lines{fits + "; 2 threads"});
  CHECK(lines(fits + "x") == Lines{fits + "x;", "2 threads"});
}

TEST_CASE("a stored scorecard keeps its words and its data, whatever became of their wording") {
  const Finding finding{.message = say<"edit.guard(guard)">("i < n"), .notes = {quote("a note")}};
  const std::string json =
      scorecard_to_json({.vetoes = {{.message = quote("no")}}, .code = {.findings = {finding}}});
  CHECK_THAT(json, has_text(R"("message":"the given guard `i < n` was removed or changed")") &&
                       has_text(R"("id":"edit.guard")") && has_text(R"("notes":["a note"])") &&
                       has_text(R"("nudge":"Put it back)") && has_text(R"("message":"no")"));
  CHECK(results::scorecard_from_json(json).code.findings.at(0).message == finding.message);
  const std::string retired = support::replace_all(json, "edit.guard", "gone");
  CHECK(scorecard_to_json(results::scorecard_from_json(retired)) == retired);
}

TEST_CASE("a scorecard of version 1 is shown as it was") {
  const std::string stored =
      support::read_file(testing::source_dir() / "grader/results/testdata/scorecard_v1.json");
  const results::Scorecard card = results::scorecard_from_json(stored);
  const WordedFinding overrun = worded(card.code.findings.at(1));
  CHECK_THAT(stored,
             has_text(R"("message":")" + overrun.message + "\"") &&
                 has_text(R"("notes":[")" + support::join(overrun.notes, R"(",")") + "\"]") &&
                 has_text(R"("nudge":")" + overrun.nudge + "\""));
}

}  // namespace
}  // namespace warpschool::report
