#include "grading/rubric.h"

#include <fmt/format.h>

#include "grading/code_check.h"
#include "testing/catch.h"

namespace warpschool::grading {
namespace {

using results::CodeReport;

course::Lesson lab() {
  return {.rubric = {.rows = {{"right", "Right", 50},
                              {"edges", "Edges", 20, true, false, {"right"}},
                              {"fast", "Fast", 10, true},
                              {"unseen", "Unseen", 20, true, true, {"right"}}},
                     .has_groups = true},
          .budgets = {{.name = "work", .case_row = "right", .row = "fast"},
                      {.name = "leak", .case_names = {"empty"}, .row = "fast"}}};
}

CodeReport all_passed() {
  return {.cases = {{"", {}, "right", true, true},
                    {"empty", {}, "edges", true, true},
                    {"", {}, "edges", true, true},
                    {"", {}, "edges", true, true}},
          .hidden = {{"unseen", {2, 2}}}};
}

std::string marks_of(const CodeReport& code, double pass_mark = 60) {
  results::Scorecard card{.code_passed = passes_every_check(code),
                          .pass_mark = pass_mark,
                          .passes_by_points = true,
                          .rows = code_rows(lab(), code)};
  settle(card);
  std::string text;
  for (const results::RubricRow& row : card.rows)
    text += row.state == results::RowState::kUnmarked ? "? " : fmt::format("{} ", row.points);
  return fmt::format("{}= {}, {}", text, card.score.value(), name_of(card.status));
}

TEST_CASE("each group earns its own points") {
  CodeReport code = all_passed();
  CHECK(marks_of(code) == "50 20 10 20 = 100, passed");
  SECTION("a missed budget costs its own share") {
    code.budgets = {{.name = "work", .passed = false, .row = "fast"}};
    CHECK(marks_of(code) == "50 20 5 20 = 95, passed");
  }
  SECTION("a failed case costs its share, and the budgets that it was to show") {
    code.cases[1].passed = false;
    CHECK(marks_of(code) == "50 13.33 5 20 = 88.33, passed");
  }
  SECTION("a group earns nothing without the one that it needs") {
    code.cases[0].passed = false;
    CHECK(marks_of(code) == "0 0 5 0 = 5, failed");
  }
  SECTION("hidden cases that did not run are unmarked") {
    code.hidden.clear();
    CHECK(marks_of(code) == "50 20 10 ? = 80, passed");
    CHECK(marks_of(code, 90) == "50 20 10 ? = 80, incomplete");
  }
  SECTION("a broken ban costs everything") {
    code.findings = {{.kind = results::FindingKind::kBanned}};
    CHECK(marks_of(code) == "0 0 0 0 = 0, failed");
  }
  SECTION("code that never ran meets no budget") {
    CHECK(marks_of({.findings = {{.kind = results::FindingKind::kCompileError}}}) ==
          "0 0 0 0 = 0, failed");
  }
}

}  // namespace
}  // namespace warpschool::grading
