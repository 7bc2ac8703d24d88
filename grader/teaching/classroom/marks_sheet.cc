#include "teaching/classroom/marks_sheet.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/errors.h"
#include "support/text.h"
#include "teaching/classroom/marking.h"
#include "teaching/classroom/table.h"

namespace warpschool::classroom {
namespace {

using support::UsageError;

constexpr size_t kMostFaultsShown = 10;

// The letter keeps a spreadsheet from taking it for a number.
std::string version_of(const std::string& basis) {
  constexpr size_t kDigits = 8;
  return basis.empty() ? "" : "v" + basis.substr(0, kDigits);
}

void add_rows(const Outcomes& outcomes, const Student& student, const Column& column,
              Sheet& sheet) {
  const Outcome outcome = outcomes.of(student, column);
  const Work& work = student.work.at(column.lesson);
  const auto add = [&](const std::string& row, const std::string& text, const std::string& now,
                       double most, const std::string& basis) {
    const Mark* const given = outcomes.given({student.key, column.lesson, row});
    sheet.rows.push_back({student.key, student.name, column.lesson, row_name(row), text, now,
                          sheet.format(most), "", "", given != nullptr ? given->comment : "",
                          version_of(basis)});
  };
  const auto waits = [&](const std::string& row) {
    return std::ranges::count(outcome.open, row, &OpenItem::row) > 0;
  };
  std::vector<std::string> causes;
  for (const OpenItem& item : outcome.open) {
    if (item.row.empty()) causes.push_back(item.text);
  }
  add("", support::join(causes, "; "),
      outcome.points ? sheet.format(outcome.earned) : outcome.status, outcomes.max_points(column),
      basis_of(work, nullptr));
  for (const results::RubricRow& row :
       outcome.card ? outcome.card->rows : std::vector<results::RubricRow>()) {
    if (!waits(row.id) && !outcome.marked_rows.contains(row.id)) continue;
    add(row.id, row.answer, waits(row.id) ? "waiting" : sheet.format(row.points), row.max_points,
        basis_of(work, &row));
  }
  for (const char* row : kAdjustmentRows) {
    const Mark* const given = outcomes.given({student.key, column.lesson, row});
    if (given == nullptr && !waits(row_name(row))) continue;
    add(row, "", given != nullptr ? sheet.format(given->points) : "waiting",
        outcomes.max_points(column), "");
  }
}

std::optional<MarkChange> change_in(const Table& table, size_t row, const Outcomes& outcomes) {
  const std::string points = table.cell(row, {"points"});
  const std::string comment = table.cell(row, {"comment"});
  const std::string lesson = table.cell(row, {"lesson"});
  if (points.empty() && comment.empty()) return std::nullopt;
  if (points.empty()) throw UsageError("a comment needs points beside it");
  const bool clear = plain_cell(points) == "clear";
  // The sheet may come back twice, when the mark is gone already.
  MarkChange change =
      checked_change(outcomes, {table.cell(row, kStudentHeadings), lesson,
                                table.cell(row, {"question"}), clear ? "0" : points, comment});
  change.clear = clear;
  const std::string version = plain_cell(table.cell(row, {"version"}));
  if (!version.empty() && !change.mark.basis.empty() && version != version_of(change.mark.basis))
    throw UsageError(
        "the work has changed since this sheet was written, or the row is for another question");
  const Mark* const given = outcomes.given(change.mark);
  if (comment.empty() && given != nullptr && given->basis == change.mark.basis)
    change.mark.comment = given->comment;
  return change;
}

}  // namespace

Sheet marks_sheet(const Outcomes& outcomes) {
  Sheet sheet{.rows = {{"submission", "name", "lesson", "question", "answer", "now", "out of",
                        "points", "comment", "comment now", "version"}},
              .byte_order_mark = true};
  for (const Column& column : outcomes.record().columns) {
    for (const Student& student : outcomes.record().students)
      add_rows(outcomes, student, column, sheet);
  }
  // One question is marked at a time, for the whole class. The whole scores come last.
  std::stable_sort(sheet.rows.begin() + 1, sheet.rows.end(), [](const Row& left, const Row& right) {
    const auto order = [](const Row& row) { return std::tuple(row[3].empty(), row[2], row[3]); };
    return order(left) < order(right);
  });
  return sheet;
}

std::vector<MarkChange> changes_in(Sheet sheet, const std::string& file, const Outcomes& outcomes) {
  const Table table(std::move(sheet), file,
                    {kStudentHeadings, {"lesson"}, {"question"}, {"points"}});
  std::vector<MarkChange> changes;
  std::vector<std::string> faults;
  for (const size_t row : table.rows()) {
    try {
      const std::optional<MarkChange> change = change_in(table, row, outcomes);
      if (!change) continue;
      if (std::ranges::any_of(changes, [&](const MarkChange& other) {
            return other.mark.same_place(change->mark);
          }))
        throw UsageError("an earlier row gives the same mark");
      changes.push_back(*change);
    } catch (const UsageError& error) {
      faults.push_back(table.about(row, error.what()));
    }
  }
  if (faults.empty()) return changes;
  const std::string count = support::counted(faults.size(), "row");
  faults.resize(std::min(faults.size(), kMostFaultsShown));
  throw UsageError(
      fmt::format("no mark was taken, because of {}:\n  {}", count, support::join(faults, "\n  ")));
}

}  // namespace warpschool::classroom
