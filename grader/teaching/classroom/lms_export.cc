#include "teaching/classroom/lms_export.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>

#include "support/errors.h"
#include "support/text.h"
#include "teaching/classroom/lms_sheet.h"

namespace warpschool::classroom {
namespace {

using support::UsageError;

// A column of the sheet, and the lessons whose sum goes there.
struct Target {
  size_t column = 0;
  std::vector<Column> lessons;
};

class Filler {
 public:
  Filler(Export& result, const std::string& file, const Outcomes& outcomes)
      : result_(result),
        sheet_(result.sheet),
        file_(file),
        outcomes_(outcomes),
        layout_(layout_of(sheet_)) {
    if (layout_.lms == Lms::kNone) {
      throw UsageError(file +
                       " is neither a Canvas gradebook (Student, ID, ...) nor a Moodle grading "
                       "worksheet (Identifier, ...)");
    }
  }

  void fill(const std::vector<std::string>& named) {
    const std::vector<Target> targets = find_targets(named);
    const std::vector<Student>& students = outcomes_.record().students;
    const std::vector<std::optional<size_t>> rows = match_rows(sheet_, layout_, students);
    for (size_t i = 0; i < students.size(); ++i) {
      const std::optional<size_t> row = rows[i];
      if (!row) {
        result_.notes.push_back(students[i].key + " matches no single row of the sheet");
        continue;
      }
      for (const Target& target : targets) fill_cell(students[i], target, sheet_.rows[*row]);
      ++result_.students_filled;
    }
    if (const size_t others = layout_.student_rows.size() - result_.students_filled; others > 0) {
      result_.notes.push_back(support::counted(others, "row") +
                              " with no submission stayed as before");
    }
  }

 private:
  Row& header() const { return sheet_.rows[layout_.header.value_or(0)]; }

  std::vector<size_t> columns_where(const std::function<bool(const std::string&)>& holds) const {
    std::vector<size_t> columns;
    for (size_t column = 0; column < header().size(); ++column) {
      if (holds(plain_cell(header()[column]))) columns.push_back(column);
    }
    return columns;
  }

  // Canvas puts its number for the assignment after the name: "Week 1 (4711)".
  size_t column_headed(const std::string& heading) const {
    const std::string wanted = plain_cell(heading);
    const std::vector<size_t> found = columns_where(
        [&](const std::string& cell) { return cell == wanted || cell.starts_with(wanted + " ("); });
    if (found.size() == 1) return found.front();
    throw UsageError(fmt::format("{} has {} headed `{}`. Its headings are: {}", file_,
                                 support::counted(found.size(), "column"), heading,
                                 support::join(header(), " | ")));
  }

  Target named_target(const std::string& text) const {
    const std::vector<Column>& lessons = outcomes_.record().columns;
    const std::string name = text.substr(0, text.find('='));
    if (name == text) return {column_headed(text), lessons};
    return {column_headed(text.substr(name.size() + 1)), {outcomes_.record().column_named(name)}};
  }

  Target canvas_target(const Column& lesson) {
    const std::vector<size_t> found = columns_where([&](const std::string& cell) {
      return cell.find(plain_cell(lesson.lesson)) != std::string::npos ||
             cell.find(plain_cell(lesson.title)) != std::string::npos;
    });
    if (found.size() > 1)
      throw UsageError(fmt::format(
          "several columns could be {0}; choose one with --column {0}=HEADING", lesson.lesson));
    if (!found.empty()) return {found.front(), {lesson}};

    const size_t column = header().size();
    for (size_t row = layout_.header.value_or(0); row < sheet_.rows.size(); ++row)
      sheet_.rows[row].resize(std::max(column + 1, sheet_.rows[row].size()));
    header()[column] = lesson.lesson;
    if (layout_.points_possible)
      sheet_.rows[*layout_.points_possible][column] = sheet_.format(outcomes_.max_points(lesson));
    result_.notes.push_back(
        fmt::format("no heading names {0}, so it has a new column; to use one of yours, add "
                    "--column {0}=HEADING",
                    lesson.lesson));
    return {column, {lesson}};
  }

  // In every language, the grade comes just before the maximum, which is the same in each row.
  size_t moodle_grade_column() const {
    for (size_t column = header().size(); column-- > 2;) {
      const std::optional<double> first =
          number_in_cell(sheet_.rows[layout_.student_rows.front()][column]);
      const auto same = [&](size_t row) {
        return number_in_cell(sheet_.rows[row][column]) == first;
      };
      if (first > 0 && std::ranges::all_of(layout_.student_rows, same)) return column - 1;
    }
    if (const auto found = columns_where([](const std::string& cell) { return cell == "grade"; });
        found.size() == 1)
      return found.front();
    throw UsageError(file_ +
                     ": cannot tell which column is the grade; name it with --column HEADING");
  }

  std::vector<Target> find_targets(const std::vector<std::string>& named) {
    std::vector<Target> targets;
    targets.reserve(named.size());
    for (const std::string& text : named) targets.push_back(named_target(text));
    if (!targets.empty()) return targets;
    if (layout_.lms == Lms::kMoodle) return {{moodle_grade_column(), outcomes_.record().columns}};
    for (const Column& lesson : outcomes_.record().columns)
      targets.push_back(canvas_target(lesson));
    return targets;
  }

  // Zero where the sheet gives none, and the points then stay as they are.
  double maximum_of(const Target& target, const Row& row) const {
    std::string cell;
    if (layout_.points_possible) cell = sheet_.rows[*layout_.points_possible][target.column];
    if (layout_.lms == Lms::kMoodle && target.column + 1 < row.size())
      cell = row[target.column + 1];
    const std::optional<double> maximum = number_in_cell(cell);
    if (maximum || (layout_.lms == Lms::kCanvas && support::trim(cell).empty()))
      return maximum.value_or(0);
    throw UsageError(fmt::format("{}: the maximum for `{}` is `{}`, which is not a number", file_,
                                 header()[target.column], cell));
  }

  void write_feedback(const std::string& text, Row& row) const {
    constexpr std::array kWords = {"feedback", "comment", "komment", "coment", "评语", "コメント"};
    const std::vector<size_t> found = columns_where([&](const std::string& cell) {
      return std::ranges::any_of(
          kWords, [&](const char* word) { return cell.find(word) != std::string::npos; });
    });
    if (layout_.lms == Lms::kMoodle && !found.empty()) row[found.back()] = text;
  }

  void fill_cell(const Student& student, const Target& target, Row& row) {
    double points = 0;
    double possible = 0;
    std::vector<std::string> parts;
    std::vector<std::string> waiting;
    for (const Column& lesson : target.lessons) {
      const Outcome outcome = outcomes_.of(student, lesson);
      points += outcome.points.value_or(0);
      possible += outcomes_.max_points(lesson);
      const std::string result = outcome.points ? sheet_.format(*outcome.points) + "/" +
                                                      sheet_.format(outcomes_.max_points(lesson))
                                                : outcome.status;
      parts.push_back(fmt::format("{}: {}{}", lesson.lesson, result,
                                  outcome.comment.empty() ? "" : " (" + outcome.comment + ")"));
      if (!outcome.points) waiting.push_back(parts.back());
    }
    const double maximum = maximum_of(target, row);
    row[target.column] =
        waiting.empty()
            ? sheet_.format(maximum > 0 && possible > 0 ? points * maximum / possible : points)
            : "";
    write_feedback(support::join(parts, "; "), row);
    if (!waiting.empty())
      result_.notes.push_back(
          fmt::format("{} has an empty cell: {}", student.key, support::join(waiting, ", ")));
  }

  Export& result_;
  Sheet& sheet_;
  const std::string& file_;
  const Outcomes& outcomes_;
  SheetLayout layout_;
};

}  // namespace

Export fill_sheet(Sheet sheet, const std::string& file, const Outcomes& outcomes,
                  const std::vector<std::string>& columns) {
  Export result{std::move(sheet)};
  Filler(result, file, outcomes).fill(columns);
  return result;
}

}  // namespace warpschool::classroom
