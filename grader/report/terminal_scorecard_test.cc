#include "report/terminal.h"
#include "results/say.h"
#include "testing/catch.h"

namespace warpschool::report {
namespace {

using testing::has_text;

TEST_CASE("a budget that is met does not give away the answer to an open question") {
  results::Scorecard card{.rows = {{.id = "explain", .title = "Explain", .max_points = 1}}};
  card.code.readings = {{"explain", 135}};
  const results::Phrase limit = results::say<"limit.at_most(most)">(135.0);
  card.code.budgets = {
      {.name = "shuffles", .measured = 135, .limit = limit, .passed = true},
      {.name = "atomics", .measured = 3, .limit = results::quote("few"), .passed = true}};
  const auto text = [&] { return render_scorecard(card, Style{}); };
  CHECK_THAT(text(), has_text("shuffles: shown when you have answered question `explain`") &&
                         has_text("atomics: 3 (few)") && !has_text("135"));

  card.rows[0].state = results::RowState::kWrong;
  CHECK_THAT(text(), has_text("shuffles: 135 (at most 135)"));

  card.rows.clear();
  CHECK_THAT(text(), !has_text("135"));
  card.practice = true;
  CHECK_THAT(text(), has_text("shuffles: 135"));
}

TEST_CASE("practice does not blame a case for a budget that is missed") {
  results::Scorecard card{.practice = true};
  card.status = results::Status::kFailed;
  card.code.budgets = {{.name = "sectors", .limit = results::quote("few"), .passed = false}};
  CHECK(verdict_text(card) == "Practice: the code does not pass every check. There is no score.");
}

}  // namespace
}  // namespace warpschool::report
