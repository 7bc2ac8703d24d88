#include "grading/marking.h"

#include "grading/rubric.h"
#include "grading/writeup.h"
#include "testing/catch.h"

namespace warpschool::grading {
namespace {

using course::QuestionKind;
using results::RowState;
using results::Status;
using Texts = std::vector<std::string>;

const course::Options kReasons = {{"p", {}}, {"q", {}}};
const course::Options kSteps = {{"a", {}}, {"b", {}}, {"c", {}}, {"d", {}}, {"e", {}}};

Marked mark_number(const std::string& answer, const std::string& because) {
  const course::Key key{.number = {"n * 4"},
                        .because = "q",
                        .why_not = {{"p", {"It is {{n}}."}}},
                        .misconceptions = {"p"},
                        .traps = {{{"n"}, {"Those are floats."}}},
                        .otherwise = {"Count again."}};
  return mark_answer(
      {.id = "q1", .title = "Q1", .kind = QuestionKind::kNumber, .points = 2, .reasons = kReasons},
      {answer, because}, {&key, {{"n", 240}}});
}

double chain_points(const std::string& answer) {
  const course::Key key{.letters = {"d", "a", "e", "b"}};
  return mark_answer({.kind = QuestionKind::kChain, .points = 2, .options = kSteps}, {answer},
                     {&key})
      .row.points;
}

}  // namespace

TEST_CASE("a number gets full marks only with its cause") {
  CHECK(mark_number("960", "Q").row.points == 2);
  CHECK(mark_number("960", "").row.points == 1);
  CHECK(mark_number("961", "q").row.points == 0);
  CHECK(mark_number("", "q").row.state == RowState::kUnanswered);
  CHECK(mark_number("lots", "q").row.state == RowState::kUnreadable);
}

TEST_CASE("the right answer has three digits, or as many as it needs to be right") {
  const auto shown = [](const char* formula, int digits, bool decimals = true) {
    const course::Key key{.number = {formula}};
    return right_answer({.kind = QuestionKind::kNumber, .decimals = decimals, .digits = digits},
                        {&key})
        .answer;
  };
  CHECK(shown("2 / 3", 2) == "0.667");
  CHECK(shown("2 / 3", 5) == "0.66667");
  CHECK(shown("100000 / 3", 2) == "33333");
  CHECK(shown("98432", 2, false) == "98432");
}

TEST_CASE("a wrong answer gets its own reason") {
  CHECK(mark_number("240", "q").row.feedback == Texts{"Not 240. Those are floats."});
  CHECK(mark_number("7", "q").row.feedback == Texts{"Not 7. Count again."});
  const Marked misconceived = mark_number("960", "p");
  CHECK(misconceived.row.feedback == Texts{"Not (p). It is 240."});
  CHECK(misconceived.vetoes.size() == 1);
}

TEST_CASE("any right rounding passes, and no trap's answer does") {
  const auto mark = [](const std::string& answer, const std::string& trap = "3.2", int digits = 2) {
    const course::Key key{
        .number = {"32 / 12"}, .tolerance = 0.01, .traps = {{{trap}, {"A slip."}, true}}};
    return mark_answer(
        {.kind = QuestionKind::kNumber, .points = 2, .decimals = true, .digits = digits}, {answer},
        {&key});
  };
  for (const char* right : {"2.7", "2,7", "2.70", "2.67", "2.667", "8/3", "2.66", "2.65"})
    CHECK(mark(right).row.points == 2);
  for (const char* wrong : {"2.6", "2.8", "2.71", "3", "27", "-2.7", "0"})
    CHECK(mark(wrong).row.points == 0);
  CHECK(mark("3").row.feedback == Texts{"Not 3. Give at least 2 significant digits."});
  CHECK(mark("2.7", "3.2", 3).row.points == 0);
  CHECK(mark("2.7", "2.72").row.points == 0);
  CHECK(mark("2.7", "2.74").row.feedback == Texts{"2.7 has too few digits: it could be the right "
                                                  "answer or a wrong one. Give more digits."});
  CHECK(mark("3.2").vetoes.size() == 1);
  CHECK(mark("3.2", "3.24").row.feedback == Texts{"Not 3.2. A slip."});
  CHECK(mark("3.2", "3.24").vetoes.empty());
  CHECK(mark_number("1000", "q").row.points == 0);
}

TEST_CASE("a chain gets partial credit, and listing everything does not pay") {
  CHECK(chain_points("d a e b") == 2);
  CHECK(chain_points("d a e") == 1.5);
  CHECK(chain_points("a d e b") == 1.5);
  CHECK(chain_points("d a c e b") == 1.5);
  CHECK(chain_points("a b c d e") == 0.5);
  CHECK(chain_points("c") == 0);
}

TEST_CASE("a reading is marked against the student's own kernel") {
  const course::Question question{.kind = QuestionKind::kReading, .points = 2};
  const course::Key key;
  CHECK(mark_answer(question, {"128"}, {&key, {}, 128}).row.points == 2);
  CHECK(mark_answer(question, {"128"}, {&key, {}, 160}).row.points == 0);
  CHECK(mark_answer(question, {"0"}, {&key}).row.points == 0);
}

TEST_CASE("without keys, and for free text, only the form is checked") {
  const course::Question choice{
      .kind = QuestionKind::kChoice, .points = 2, .options = kSteps, .reasons = kReasons};
  CHECK(mark_answer(choice, {"a", "p"}, {}).row.state == RowState::kUnmarked);
  CHECK(mark_answer(choice, {"z", "p"}, {}).row.state == RowState::kUnreadable);
  CHECK(mark_answer({.kind = QuestionKind::kText}, {"mask"}, {}).row.state == RowState::kUnmarked);
}

TEST_CASE("a pass needs the code, the points and no veto") {
  const auto status = [](bool code, double points, bool veto, double unmarked = 0) {
    results::Scorecard card{.code_passed = code, .pass_mark = 8};
    card.rows = {{.state = RowState::kRight, .points = points},
                 {.state = RowState::kUnmarked, .max_points = unmarked}};
    card.vetoes.resize(veto ? 1 : 0);
    settle(card);
    return card.status;
  };
  CHECK(status(true, 8, false) == Status::kPassed);
  CHECK(status(true, 7.5, false) == Status::kFailed);
  CHECK(status(false, 9, false) == Status::kFailed);
  CHECK(status(true, 10, true) == Status::kFailed);
  CHECK(status(true, 7, false, 2) == Status::kIncomplete);
}

TEST_CASE("a figure declared as measured needs a run of that lesson") {
  const std::vector<course::RunRecord> runs = {{"01-fill", "card", "n = 1", 0.091, 2950, 0}};
  CHECK(
      unmeasured_figures({"2,950 GB/s", "2.9 TB/s", "91 µs", "0.091ms"}, "01-fill", runs).empty());
  CHECK(unmeasured_figures({"4000 GB/s", "fast", "0 TFLOP/s"}, "01-fill", runs).size() == 3);
  CHECK(unmeasured_figures({"2950 GB/s"}, "02-vector-add", runs).size() == 1);
}

}  // namespace warpschool::grading
