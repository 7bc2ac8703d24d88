#include "teaching/classroom/lms_export.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/encoding.h"
#include "support/errors.h"
#include "support/text.h"
#include "teaching/classroom/lms_columns.h"
#include "teaching/classroom/sheet_rows.h"

namespace warpschool::classroom {
namespace {

using support::UsageError;

// What one submission earned in the lessons of one column.
struct Sum {
  double points = 0;
  double possible = 0;
  std::vector<std::string> parts;
  std::vector<std::string> waiting;
};

// Whether the cell reads as an export writes it, "01-fill: 8/10 (...); 02-add: 9/10", with nothing
// of the instructor's added.
bool is_exported_comment(const std::string& cell, const std::string& start) {
  const size_t slash = cell.find('/');
  if (!cell.starts_with(start) || slash == std::string::npos) return false;
  const size_t end = std::min(cell.find_first_of(" ;", slash), cell.size());
  const std::string next = cell.substr(end, 2);
  return number_in_cell(cell.substr(start.size(), slash - start.size())) &&
         number_in_cell(cell.substr(slash + 1, end - slash - 1)) &&
         (next.empty() || next == " (" || next == "; ") &&
         (cell.ends_with(')') || number_in_cell(cell.substr(cell.rfind('/') + 1)));
}

class Filler {
 public:
  Filler(Export& result, const std::string& file, const Outcomes& outcomes,
         const ExportOptions& options)
      : result_(result),
        sheet_(result.sheet),
        file_(file),
        outcomes_(outcomes),
        options_(options),
        layout_(layout_of(sheet_)) {
    if (layout_.lms == Lms::kNone) {
      throw UsageError(file +
                       " is neither a Canvas gradebook (Student, ID, ...) nor a Moodle grading "
                       "worksheet (Identifier, ...)");
    }
  }

  void fill() {
    const std::vector<Target> targets =
        find_targets(sheet_, layout_, file_, outcomes_, options_.columns, result_.notes);
    if (layout_.lms == Lms::kMoodle)
      sheet_.verbatim_column = feedback_column(header(), targets.front().column);
    const std::vector<Student>& students = outcomes_.record().students;
    const std::vector<SheetRows::Rows> rows = SheetRows(sheet_, layout_).match(students);
    for (size_t i = 0; i < students.size(); ++i) {
      const Student& student = students[i];
      if (rows[i].empty()) {
        result_.notes.push_back(student.key + " matches no single row of the sheet");
        continue;
      }
      if (rows[i].size() < student.members.size()) {
        result_.notes.push_back(fmt::format("the mark of {} goes to only {} of its members {}",
                                            student.key, rows[i].size(),
                                            support::join(student.members, ", ")));
      }
      for (const Target& target : targets) fill_cells(student, target, rows[i]);
      result_.students_matched += rows[i].size();
    }
    if (const size_t others = layout_.student_rows.size() - result_.students_matched; others > 0) {
      result_.notes.push_back(support::counted(others, "row") +
                              " with no submission stayed as before");
    }
  }

 private:
  const Row& header() const { return sheet_.rows[layout_.header.value_or(0)]; }

  // Zero where the sheet gives none, and the points then stay as they are.
  double maximum_of(size_t column, const Row& row) const {
    std::string cell;
    if (layout_.points_possible) cell = sheet_.rows[*layout_.points_possible][column];
    if (layout_.lms == Lms::kMoodle && column + 1 < row.size()) cell = row[column + 1];
    const std::optional<double> maximum = number_in_cell(cell);
    // "1,000" is a thousand in one country and one in another.
    const bool two_readings = layout_.lms == Lms::kCanvas &&
                              cell.size() - cell.find_last_of(".,") == 4 && cell.size() > 4;
    if ((maximum && !two_readings) || (layout_.lms == Lms::kCanvas && support::trim(cell).empty()))
      return maximum.value_or(0);
    throw UsageError(support::printable(fmt::format(
        "{}: the maximum for `{}` is `{}`, which is not a plain number such as 100 or 12.50", file_,
        header()[column], cell)));
  }

  Sum sum_of(const Student& student, const Target& target) const {
    Sum sum;
    for (const Column& lesson : target.lessons) {
      const Outcome outcome = outcomes_.of(student, lesson);
      if (!outcome.points) {
        sum.waiting.push_back(lesson.lesson + ": " + outcome.status);
        continue;
      }
      sum.points += *outcome.points;
      sum.possible += outcomes_.max_points(lesson);
      std::string& part = sum.parts.emplace_back(
          fmt::format("{}: {}/{}", lesson.lesson, sheet_.format(*outcome.points),
                      sheet_.format(outcomes_.max_points(lesson))));
      if (!outcome.comment.empty()) part += " (" + outcome.comment + ")";
      for (const results::Adjustment& adjustment : outcome.adjustments) {
        part += fmt::format(" ({}{} {}{})", adjustment.points > 0 ? "+" : "",
                            sheet_.format(adjustment.points), adjustment.reason,
                            adjustment.comment.empty() ? "" : ": " + adjustment.comment);
      }
    }
    return sum;
  }

  void fill_cells(const Student& student, const Target& target, const SheetRows::Rows& rows) {
    const Sum sum = sum_of(student, target);
    for (const size_t at : rows) {
      Row& row = sheet_.rows[at];
      const double maximum = maximum_of(target.column, row);
      if (!sum.waiting.empty()) continue;
      double points =
          maximum > 0 && sum.possible > 0 ? sum.points * maximum / sum.possible : sum.points;
      if (layout_.lms == Lms::kMoodle && maximum > 0 && points > maximum + kRounding) {
        note(row, fmt::format("{} is cut to {}, because Moodle takes no more",
                              sheet_.format(points), sheet_.format(maximum)));
        points = maximum;
      }
      if (put_points(points, target.column, row)) put_comment(support::join(sum.parts, "; "), row);
    }
    if (!sum.waiting.empty())
      result_.notes.push_back(
          fmt::format("{} has no mark yet: {}", student.key, support::join(sum.waiting, ", ")));
  }

  // Returns whether the cell holds those points now.
  bool put_points(double points, size_t column, Row& row) {
    std::string& cell = row[column];
    const std::optional<double> old = number_in_cell(cell);
    if (old && std::abs(*old - points) <= kRounding) return true;
    const bool is_empty = support::trim(cell).empty();
    const bool replaces = is_empty || (old && options_.overwrite);
    if (!is_empty) {
      note(row, fmt::format(fmt::runtime(replaces ? "`{}` in `{}` is replaced by {}"
                                                  : "`{}` in `{}` is kept, where the mark is {}"),
                            cell, header()[column], sheet_.format(points)));
    }
    if (replaces) cell = sheet_.format(points);
    result_.cells_filled += replaces ? 1 : 0;
    result_.marks_kept += old && !replaces ? 1 : 0;
    return replaces;
  }

  void put_comment(const std::string& text, Row& row) {
    if (!sheet_.verbatim_column) return;
    std::string& cell = row[*sheet_.verbatim_column];
    const bool is_ours = is_exported_comment(cell, text.substr(0, text.find(": ") + 2));
    if (support::trim(cell).empty() || (options_.overwrite && is_ours)) {
      cell = support::printable(text);
    } else if (cell != text) {
      note(row, "the comment is kept as it was");
    }
  }

  void note(const Row& row, const std::string& text) {
    result_.notes.push_back(describe_row(row, layout_) + ": " + text);
  }

  static constexpr double kRounding = 0.00501;  // A sheet has two decimals.

  Export& result_;
  Sheet& sheet_;
  const std::string& file_;
  const Outcomes& outcomes_;
  const ExportOptions& options_;
  SheetLayout layout_;
};

}  // namespace

Export fill_sheet(Sheet sheet, const std::string& file, const Outcomes& outcomes,
                  const ExportOptions& options) {
  Export result{std::move(sheet)};
  Filler(result, file, outcomes, options).fill();
  return result;
}

}  // namespace warpschool::classroom
