#include "teaching/classroom/outcome.h"

#include <fmt/format.h>

#include <algorithm>

#include <cmath>
#include "grading/rubric.h"
#include "report/wording.h"
#include "teaching/classroom/legacy_text.h"
#include "teaching/classroom/times.h"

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
      outcome.marked_rows.insert(row->id);
    } else {
      override = &mark;
    }
  }
  return override;
}

void Outcomes::score(const results::Scorecard& card, const Work& work, Outcome& outcome) const {
  for (const RubricRow& row : card.rows) {
    if (row.state == RowState::kUnmarked && row.max_points > 0) {
      outcome.open.push_back(
          {row.id, fmt::format("to be marked, out of {}: {}", row.max_points, row.answer)});
    }
    if (row.state == RowState::kUnreadable && !is_unicode(folder_.store().get(work.answers))) {
      outcome.open.push_back({row.id,
                              "cannot be read, and the file is not UTF-8; mark it, or grade again "
                              "with --encoding: " +
                                  row.answer});
    }
  }
  if (!card.answers_error.empty())
    outcome.open.push_back({"", "the answers cannot be read: " + card.answers_error});
  const std::optional<results::Speed>& speed = card.code.speed;
  if (record_.speed_weight > 0 && (speed ? speed->inconclusive : card.code_passed)) {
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

Outcome Outcomes::unadjusted(const Student& student, const Column& column) const {
  const Work& work = student.work.at(column.lesson);
  Outcome outcome{work.job.empty() ? std::nullopt : folder_.result(work.job)};
  const Mark* const override = apply_marks(student, column.lesson, outcome);
  const bool graded = outcome.card && outcome.card->status != Status::kNotGraded;
  if (graded) grading::settle(*outcome.card);

  if (override != nullptr)
    return {.card = outcome.card,
            .status = "overridden",
            .points = override->points,
            .comment = override->comment,
            .marked_rows = outcome.marked_rows};
  if (graded) {
    score(*outcome.card, work, outcome);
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

Outcome Outcomes::of(const Student& student, const Column& column) const {
  Outcome outcome = unadjusted(student, column);
  const Work& work = student.work.at(column.lesson);
  if (const Mark* const late = given({student.key, column.lesson, kLateRow})) {
    outcome.adjustments.push_back({0 - late->points, "for late work", late->comment});
  } else if (const std::optional<double> penalty = late_policy_.penalty(work, max_points(column));
             !penalty) {
    outcome.open.push_back({row_name(kLateRow),
                            "the LMS does not say how late; give the time with --dates, or "
                            "the points to take off"});
    if (outcome.points) outcome.status = "incomplete";
    outcome.points.reset();
  } else if (*penalty > 0) {
    outcome.adjustments.push_back({-*penalty, "for late work"});
  }
  if (const Mark* const bonus = given({student.key, column.lesson, kBonusRow}))
    outcome.adjustments.push_back({bonus->points, "bonus", bonus->comment});
  if (const Mark* const deduction = given({student.key, column.lesson, kDeductionRow}))
    outcome.adjustments.push_back({0 - deduction->points, "deduction", deduction->comment});
  if (!outcome.points) return outcome;

  outcome.earned = *outcome.points;
  // What is taken off stops at 0, so that it cannot use up a bonus as well.
  double kept = outcome.earned;
  double added = 0;
  for (const results::Adjustment& adjustment : outcome.adjustments)
    (adjustment.points < 0 ? kept : added) += adjustment.points;
  if (!outcome.adjustments.empty())
    outcome.points = std::round((std::max(kept, 0.0) + added) * 100) / 100;
  return outcome;
}

std::string describe_lateness(const Work& work) {
  if (!work.late) return "";
  return work.seconds_late > 0 ? describe_duration(work.seconds_late) + " late" : "late";
}

}  // namespace warpschool::classroom
