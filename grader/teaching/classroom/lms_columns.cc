#include "teaching/classroom/lms_columns.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>

#include "support/encoding.h"
#include "support/errors.h"
#include "support/text.h"

namespace warpschool::classroom {
namespace {

using Columns = std::vector<size_t>;

class ColumnFinder {
 public:
  ColumnFinder(Sheet& sheet, const SheetLayout& layout, const std::string& file,
               const Outcomes& outcomes, std::vector<std::string>& notes)
      : sheet_(sheet), layout_(layout), file_(file), outcomes_(outcomes), notes_(notes) {}

  Target named(const std::string& text) {
    const size_t equals = text.find('=');
    if (equals == std::string::npos || headed(text).size() == 1)
      return {only_headed(text), outcomes_.record().columns};
    const Column& lesson = outcomes_.record().column_named(text.substr(0, equals));
    const std::string heading = text.substr(equals + 1);
    const bool is_new =
        layout_.lms == Lms::kCanvas && heading == lesson.lesson && headed(heading).empty();
    return {is_new ? add_column(lesson) : only_headed(heading), {lesson}};
  }

  Target in_canvas(const Column& lesson) {
    Columns found = headed(lesson.lesson);
    if (found.empty()) found = headed(lesson.title);
    if (found.size() == 1) return {found.front(), {lesson}};
    const Columns alike = where([&](const std::string& cell) {
      return cell.find(plain_cell(lesson.lesson)) != std::string::npos ||
             cell.find(plain_cell(lesson.title)) != std::string::npos;
    });
    if (!alike.empty()) {
      std::vector<std::string> headings;
      for (const size_t column : alike) headings.push_back(header()[column]);
      refuse(fmt::format(
          "cannot tell whether {0} belongs in `{1}`.\nChoose with --column {0}=HEADING, "
          "or ask for a new column with --column {0}={0}",
          lesson.lesson, support::join(headings, "` or `")));
    }
    notes_.push_back(
        fmt::format("no heading names {0}, so it has a new column; to use one of yours, add "
                    "--column {0}=HEADING",
                    lesson.lesson));
    return {add_column(lesson), {lesson}};
  }

  // In every language, the grade comes just before the maximum, which is the same in each row.
  Target in_moodle() const {
    Columns found = headed("grade");
    for (size_t column = header().size(); found.empty() && column-- > 2;) {
      if (is_maximum(column) && holds_grades(column - 1)) found.push_back(column - 1);
    }
    if (found.size() != 1)
      refuse("cannot tell which column is the grade; name it with --column HEADING");
    return {found.front(), outcomes_.record().columns};
  }

  [[noreturn]] void refuse(const std::string& cause) const {
    throw support::UsageError(support::printable(file_ + ": " + cause));
  }

  Row& header() const { return sheet_.rows[layout_.header.value_or(0)]; }

 private:
  // The columns up to the LMS's number say who the student is.
  Columns where(const std::function<bool(const std::string&)>& holds) const {
    Columns columns;
    for (size_t column = layout_.lms_id_column + 1; column < header().size(); ++column) {
      if (holds(plain_cell(header()[column]))) columns.push_back(column);
    }
    return columns;
  }

  // Canvas puts its number for the assignment after the name: "Week 1 (4711)".
  Columns headed(const std::string& heading) const {
    const std::string wanted = plain_cell(heading);
    return where([&](const std::string& cell) {
      const std::string number = trailing_number(cell.substr(0, cell.size() - 1));
      return cell == wanted || cell == fmt::format("{} ({})", wanted, number);
    });
  }

  size_t only_headed(const std::string& heading) const {
    const Columns found = headed(heading);
    if (found.size() == 1) return found.front();
    refuse(fmt::format("there are {} headed `{}`. The headings are: {}",
                       support::counted(found.size(), "column"), heading,
                       support::join(header(), " | ")));
  }

  size_t add_column(const Column& lesson) {
    const size_t column = header().size();
    for (size_t row = layout_.header.value_or(0); row < sheet_.rows.size(); ++row) {
      Row& cells = sheet_.rows[row];
      cells.resize(std::max(column, cells.size()));
      cells.emplace(cells.begin() + static_cast<ptrdiff_t>(column));
    }
    header()[column] = lesson.lesson;
    if (layout_.points_possible)
      sheet_.rows[*layout_.points_possible][column] = sheet_.format(outcomes_.max_points(lesson));
    return column;
  }

  bool is_maximum(size_t column) const {
    const std::optional<double> first =
        number_in_cell(sheet_.rows[layout_.student_rows.front()][column]);
    return first > 0 && std::ranges::all_of(layout_.student_rows, [&](size_t row) {
             return number_in_cell(sheet_.rows[row][column]) == first;
           });
  }

  bool holds_grades(size_t column) const {
    return std::ranges::all_of(layout_.student_rows, [&](size_t row) {
      const std::string& cell = sheet_.rows[row][column];
      return support::trim(cell).empty() || number_in_cell(cell);
    });
  }

  Sheet& sheet_;
  const SheetLayout& layout_;
  const std::string& file_;
  const Outcomes& outcomes_;
  std::vector<std::string>& notes_;
};

}  // namespace

std::vector<Target> find_targets(Sheet& sheet, const SheetLayout& layout, const std::string& file,
                                 const Outcomes& outcomes, const std::vector<std::string>& named,
                                 std::vector<std::string>& notes) {
  ColumnFinder finder(sheet, layout, file, outcomes, notes);
  if (named.empty() && layout.lms == Lms::kMoodle) return {finder.in_moodle()};
  std::vector<Target> targets;
  targets.reserve(named.size());
  for (const std::string& text : named) targets.push_back(finder.named(text));
  for (const Column& lesson : outcomes.record().columns) {
    if (named.empty()) targets.push_back(finder.in_canvas(lesson));
  }
  for (const Target& target : targets) {
    if (std::ranges::count(targets, target.column, &Target::column) == 1) continue;
    finder.refuse(
        fmt::format("two marks would go in `{}`; for their sum, give --column the heading alone",
                    finder.header()[target.column]));
  }
  return targets;
}

std::optional<size_t> feedback_column(const Row& header, size_t grade_column) {
  constexpr std::array kWords = {"feedback", "comment", "komment", "coment", "评语", "コメント"};
  for (size_t column = header.size(); column-- > grade_column + 1;) {
    const std::string cell = plain_cell(header[column]);
    if (std::ranges::any_of(kWords,
                            [&](const char* word) { return cell.find(word) != std::string::npos; }))
      return column;
  }
  return std::nullopt;
}

}  // namespace warpschool::classroom
