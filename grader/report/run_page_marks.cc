#include <fmt/format.h>

#include "report/html.h"
#include "report/run_page_parts.h"
#include "report/terminal.h"
#include "report/wording.h"

namespace warpschool::report {
namespace {

using results::format_number;
using results::RowState;

std::string tone_of(RowState state) {
  if (state == RowState::kRight) return "good";
  return state == RowState::kWrong || state == RowState::kUnreadable ? "bad" : "warn";
}

std::string answer_html(const RunDetails& run, const AskedQuestion& asked,
                        const results::RubricRow& row) {
  std::string html = element("p", "question", prose_html(asked.text));
  if (row.answer.empty()) return html;
  std::string answer = element("b", "", run.answers_are_keys ? "Answer: " : "You answered: ");
  if (asked.options.empty()) {
    const bool is_bare = asked.answer.find_first_not_of("0123456789.-") == std::string::npos;
    answer += escape_html(asked.answer.empty() ? row.answer
                          : is_bare            ? asked.answer + " " + asked.unit
                                               : asked.answer);
  }
  for (const std::string& option : asked.options)
    answer += (asked.options.size() > 1 ? "<br>" : "") + prose_html(option);
  for (const std::string& reason : asked.reasons)
    answer += "<br>" + element("b", "", "Because: ") + prose_html(reason);
  return html + element("p", "answer", answer);
}

std::string row_html(const RunDetails& run, const results::RubricRow& row) {
  if (row.max_points == 0 && row.state == RowState::kUnanswered) return "";
  const std::string points = row.state == RowState::kUnmarked ? "?" : format_number(row.points);
  std::string html = element("b", "", escape_html(row.title)) +
                     element("span", "faint", escape_html(row_summary(row))) +
                     chip_html(tone_of(row.state), points + " / " + format_number(row.max_points));
  if (run.questions.contains(row.id)) html += answer_html(run, run.questions.at(row.id), row);
  for (const std::string& feedback : row.feedback)
    html += element("p", "feedback " + tone_of(row.state), prose_html(feedback));
  return element("li", "", html);
}

std::string cases_html(const results::CodeReport& code) {
  std::string chips;
  for (const results::CaseResult& test : code.cases) {
    const std::string params = results::to_string(test.params);
    chips += !test.ran     ? chip_html("", params + ": not run")
             : test.passed ? chip_html("good", "✓ " + params)
                           : chip_html("bad", "✗ " + params);
  }
  if (chips.empty()) return "";
  return element("h3", "", "Cases") + element("p", "chips", chips);
}

// Those that are met are many, and folded away.
std::string budgets_html(const std::vector<results::BudgetResult>& budgets) {
  std::vector<std::vector<std::string>> met;
  std::vector<std::vector<std::string>> missed;
  for (const results::BudgetResult& budget : budgets) {
    (budget.passed ? met : missed)
        .push_back({prose_html(budget.name), format_number(budget.measured),
                    escape_html(worded(budget.limit)),
                    escape_html(results::to_string(budget.params))});
  }
  const std::vector<std::string> headings = {"Budget", ">Counted", "Limit", "Case"};
  std::string html;
  if (!missed.empty()) html = element("h3", "", "Budgets missed") + table_html(headings, missed);
  if (met.empty()) return html;
  return html + element("details", "budgets",
                        element("summary", "", fmt::format("Budgets met ({})", met.size())) +
                            table_html(headings, met));
}

}  // namespace

std::string marks_html(const RunDetails& run) {
  const results::Scorecard& card = run.card;
  std::string html;
  for (const results::Veto& veto : card.vetoes)
    html += callout_html("bad", "Veto.", worded(veto.message));
  if (!card.answers_error.empty())
    html += callout_html("bad", "The answers cannot be read.", card.answers_error);
  for (const std::string& notice : card.code.notices) html += callout_html("warn", "Note.", notice);
  std::string rows;
  for (const results::RubricRow& row : card.rows) rows += row_html(run, row);
  if (!rows.empty()) html += element("ul", "card rubric", rows);
  return html + cases_html(card.code) + budgets_html(card.code.budgets);
}

}  // namespace warpschool::report
