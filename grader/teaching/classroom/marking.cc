#include "teaching/classroom/marking.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/errors.h"
#include "support/text.h"
#include "teaching/classroom/sheet.h"

namespace warpschool::classroom {
namespace {

using support::UsageError;

// Fills in the mark's row and basis, and returns the most points that it can give. A lesson's own
// question `bonus` comes before the adjustment, which is then `:bonus`.
double place_mark(const std::string& name, const Outcome& outcome, const Work& work,
                  double max_points, Mark& mark) {
  if (name.empty()) {
    mark.basis = basis_of(work, nullptr);
    return max_points;
  }
  std::vector<std::string> names;
  for (const results::RubricRow& row :
       outcome.card ? outcome.card->rows : std::vector<results::RubricRow>()) {
    names.push_back(row.id);
    if (support::lowercase(row.id) != name) continue;
    mark.row = row.id;
    mark.basis = basis_of(work, &row);
    return row.max_points;
  }
  const bool has_rows = !names.empty();
  for (const char* row : kAdjustmentRows) {
    names.push_back(row_name(row));
    if (name != row && name != names.back()) continue;
    mark.row = row;
    return max_points;
  }
  if (!has_rows)
    throw UsageError("that work has no scorecard; leave out the question to set its whole score");
  throw UsageError(
      fmt::format("there is no question `{}`; the rows are {}", name, support::join(names, ", ")));
}

}  // namespace

MarkChange checked_change(const Outcomes& outcomes, const MarkRequest& request) {
  const Student& student = outcomes.record().student_named(request.student);
  const Column& column = outcomes.record().column_named(request.lesson);
  Mark mark{.student = student.key,
            .lesson = column.lesson,
            .points = number_in_cell(request.points).value_or(-1),
            .comment = request.comment};
  const double most = place_mark(support::lowercase(request.row), outcomes.of(student, column),
                                 student.work.at(column.lesson), outcomes.max_points(column), mark);
  if (request.clear && outcomes.given(mark) == nullptr)
    throw UsageError("there is no such mark to clear");
  if (!request.clear && request.points.empty())
    throw UsageError(fmt::format("give --points from 0 to {}, or --clear", most));
  if (!request.clear && (mark.points < 0 || mark.points > most))
    throw UsageError(
        fmt::format("the points must be from 0 to {}, not `{}`", most, request.points));
  return {mark, request.clear};
}

}  // namespace warpschool::classroom
