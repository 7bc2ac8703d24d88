#include "grading/rubric.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/text.h"

namespace warpschool::grading {
namespace {

using results::RowState;
using results::RubricRow;
using results::Status;

std::string summary_of(const results::Tally& tally) {
  const auto part = [](int good, int all, const char* what) {
    return all == 0 ? "" : fmt::format("{} of {}", good, support::counted(all, what));
  };
  return part(tally.cases_passed, tally.cases, "case") +
         (tally.cases > 0 && tally.budgets > 0 ? ", " : "") +
         part(tally.budgets_met, tally.budgets, "budget");
}

void award(const course::CodeRow& rule, const results::Tally& tally, RubricRow& row) {
  const int all = tally.cases + tally.budgets;
  const int good = tally.cases_passed + tally.budgets_met;
  row.answer = summary_of(tally);
  if (all == 0) return;
  if (good == all) {
    row.state = RowState::kRight;
    row.points = rule.points;
  } else if (rule.partial && good > 0) {
    // In hundredths, as gradebooks keep them, and never rounded up to the full points.
    row.state = RowState::kPartial;
    row.points = std::floor(course::as_points(100 * rule.points * good / all)) / 100;
  } else {
    row.state = RowState::kWrong;
  }
}

void withhold(RubricRow& row, const std::string& reason) {
  row.state = RowState::kWrong;
  row.points = 0;
  row.answer += (row.answer.empty() ? "" : "; ") + reason;
}

void apply_needs(const course::CodeRow& rule, const std::vector<RubricRow>& earlier,
                 RubricRow& row) {
  for (const RubricRow& other : earlier) {
    const bool may_be_full = other.state == RowState::kRight || other.state == RowState::kUnmarked;
    if (!may_be_full && std::ranges::count(rule.needs, other.id) > 0)
      return withhold(row, fmt::format("needs all of \"{}\"", other.title));
  }
}

Status status_by_points(const results::Scorecard& card, double score, double unmarked) {
  if (!card.vetoes.empty()) return Status::kFailed;
  if (score >= card.pass_mark) return Status::kPassed;
  return card.code_passed && score + unmarked >= card.pass_mark ? Status::kIncomplete
                                                                : Status::kFailed;
}

}  // namespace

results::Tally tally_of(const std::string& row, const course::Lesson& lesson,
                        const results::CodeReport& code) {
  results::Tally tally;
  for (const results::CaseResult& result : code.cases) {
    tally.cases += result.row == row ? 1 : 0;
    tally.cases_passed += result.row == row && result.passed ? 1 : 0;
  }
  for (const course::Budget& budget : lesson.budgets) {
    if (budget.row != row) continue;
    const auto spoils = [&](const results::CaseResult& result) {
      return !result.passed && budget.applies_to({result.name, result.row});
    };
    const auto misses = [&](const results::BudgetResult& result) {
      return !result.passed && result.row == row && result.name == budget.name;
    };
    ++tally.budgets;
    if (std::ranges::none_of(code.cases, spoils) && std::ranges::none_of(code.budgets, misses))
      ++tally.budgets_met;
  }
  return tally;
}

std::vector<RubricRow> code_rows(const course::Lesson& lesson, const results::CodeReport& code) {
  std::vector<RubricRow> rows;
  for (const course::CodeRow& rule : lesson.rubric.rows) {
    RubricRow row{.id = rule.id,
                  .title = rule.title,
                  .max_points = rule.points,
                  .is_group = lesson.rubric.has_groups,
                  .is_hidden = rule.hidden};
    if (results::has_error(code.findings, results::FindingKind::kBanned)) {
      withhold(row, "the code uses something that is banned");
    } else if (!code.cases.empty()) {
      if (!rule.hidden) {
        award(rule, tally_of(rule.id, lesson, code), row);
      } else if (code.hidden.contains(rule.id)) {
        award(rule, code.hidden.at(rule.id), row);
      } else {
        row.state = RowState::kUnmarked;
      }
      apply_needs(rule, rows, row);
    }
    rows.push_back(std::move(row));
  }
  return rows;
}

void settle(results::Scorecard& card) {
  double score = 0;
  double unmarked = 0;
  for (const RubricRow& row : card.rows) {
    score += row.points;
    unmarked += row.state == RowState::kUnmarked ? row.max_points : 0;
  }
  score = course::as_points(score);
  card.score = score;
  if (card.passes_by_points) {
    card.status = status_by_points(card, score, unmarked);
  } else if (!card.code_passed || !card.vetoes.empty()) {
    card.status = Status::kFailed;
  } else if (card.keys_withheld) {
    card.status = Status::kIncomplete;
  } else if (score >= card.pass_mark) {
    card.status = Status::kPassed;
  } else {
    card.status = score + unmarked >= card.pass_mark ? Status::kIncomplete : Status::kFailed;
  }
}

}  // namespace warpschool::grading
