#include "teaching/classroom/marking.h"

#include <fmt/format.h>

#include "support/errors.h"
#include "support/text.h"
#include "teaching/classroom/sheet.h"

namespace warpschool::classroom {
namespace {

using support::UsageError;

const results::RubricRow& row_named(const Outcome& outcome, const std::string& name) {
  if (!outcome.card || outcome.card->rows.empty())
    throw UsageError("that work has no scorecard; leave out the question to set its whole score");
  std::vector<std::string> ids;
  for (const results::RubricRow& row : outcome.card->rows) {
    if (row.id == support::lowercase(name)) return row;
    ids.push_back(row.id);
  }
  throw UsageError(
      fmt::format("there is no question `{}`; the rows are {}", name, support::join(ids, ", ")));
}

}  // namespace

MarkChange checked_change(const Outcomes& outcomes, const MarkRequest& request) {
  const Student& student = outcomes.record().student_named(request.student);
  const Column& column = outcomes.record().column_named(request.lesson);
  const Outcome outcome = outcomes.of(student, column);
  const results::RubricRow* const row =
      request.row.empty() ? nullptr : &row_named(outcome, request.row);
  const Mark mark{student.key,
                  column.lesson,
                  row != nullptr ? row->id : "",
                  number_in_cell(request.points).value_or(-1),
                  request.comment,
                  basis_of(student.work.at(column.lesson), row)};
  const double most = row != nullptr ? row->max_points : outcomes.max_points(column);
  if (request.clear && outcomes.given(mark) == nullptr)
    throw UsageError("there is no such mark to clear");
  if (!request.clear && (mark.points < 0 || mark.points > most))
    throw UsageError(fmt::format("give --points from 0 to {}, or --clear", most));
  return {mark, request.clear};
}

}  // namespace warpschool::classroom
