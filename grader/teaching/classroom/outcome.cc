#include "teaching/classroom/outcome.h"

#include <fmt/format.h>

#include <algorithm>

#include "grading/rubric.h"
#include "report/wording.h"

namespace warpschool::classroom {
namespace {

using results::RowState;
using results::RubricRow;
using results::Status;

void put_into(RubricRow& row, const Mark& mark) {
  row.points = std::min(mark.points, row.max_points);
  row.state = row.points == row.max_points ? RowState::kRight
              : row.points > 0             ? RowState::kPartial
                                           : RowState::kWrong;
  row.feedback = {"Marked by your instructor." + (mark.comment.empty() ? "" : " " + mark.comment)};
}

}  // namespace

const Mark* Outcomes::given(const Mark& place) const {
  const auto found =
      std::ranges::find_if(marks_, [&](const Mark& mark) { return mark.same_place(place); });
  return found == marks_.end() ? nullptr : &*found;
}

// Returns the override, if one holds.
const Mark* Outcomes::apply_marks(const Student& student, const std::string& lesson,
                                  Outcome& outcome) const {
  const Mark* override = nullptr;
  for (const Mark& mark : marks_) {
    if (mark.student != student.key || mark.lesson != lesson) continue;
    RubricRow* row = nullptr;
    if (!mark.row.empty()) {
      if (!outcome.card) continue;
      const auto found = std::ranges::find(outcome.card->rows, mark.row, &RubricRow::id);
      if (found == outcome.card->rows.end()) continue;
      row = &*found;
    }
    if (mark.basis != basis_of(student.work.at(lesson), row)) {
      outcome.open.push_back(
          {mark.row,
           fmt::format("reopened: you gave {}, and the work has changed since", mark.points)});
    } else if (row != nullptr) {
      put_into(*row, mark);
    } else {
      override = &mark;
    }
  }
  return override;
}

void Outcomes::score(const results::Scorecard& card, Outcome& outcome) const {
  for (const RubricRow& row : card.rows) {
    if (row.state == RowState::kUnmarked && row.max_points > 0) {
      outcome.open.push_back(
          {row.id, fmt::format("to be marked, out of {}: {}", row.max_points, row.answer)});
    }
  }
  if (!card.answers_error.empty())
    outcome.open.push_back({"", "the answers cannot be read: " + card.answers_error});
  const std::optional<results::Speed>& speed = card.code.speed;
  if (record_.speed_weight > 0 && card.code_passed && (!speed || speed->inconclusive)) {
    outcome.open.push_back({"", "speed counts, and there is no conclusive timing"});
  }
  for (const results::Veto& veto : card.vetoes)
    outcome.open.push_back({"", "veto: " + report::worded(veto.message)});
  outcome.status = !card.vetoes.empty()    ? "vetoed"
                   : !outcome.open.empty() ? "incomplete"
                                           : results::name_of(card.status);
  if (!outcome.open.empty()) return;
  outcome.points =
      card.score.value_or(0) + (speed ? record_.speed_weight * speed->score.value_or(0) / 100 : 0);
}

Outcome Outcomes::of(const Student& student, const Column& column) const {
  const Work& work = student.work.at(column.lesson);
  Outcome outcome{work.job.empty() ? std::nullopt : folder_.result(work.job)};
  const Mark* const override = apply_marks(student, column.lesson, outcome);
  const bool graded = outcome.card && outcome.card->status != Status::kNotGraded;
  if (graded) grading::settle(*outcome.card);

  if (override != nullptr) return {outcome.card, "overridden", override->points, override->comment};
  if (graded) {
    score(*outcome.card, outcome);
  } else if (!work.problem.empty()) {
    outcome.status = work.missing ? "missing" : "unclear";
    outcome.open.push_back({"", work.problem});
  } else {
    outcome.status = results::name_of(Status::kNotGraded);
    outcome.open.push_back(
        {"",
         "not graded: " + (outcome.card ? outcome.card->reason
                                        : "grading did not reach it; run `class grade` again")});
  }
  return outcome;
}

}  // namespace warpschool::classroom
