#include "teaching/classroom/lms_sheet.h"

#include <algorithm>
#include <set>
#include <utility>

#include "support/text.h"

namespace warpschool::classroom {
namespace {

constexpr std::string_view kDigits = "0123456789";

bool is_empty(const Row& row) {
  return std::ranges::all_of(row,
                             [](const std::string& cell) { return support::trim(cell).empty(); });
}

std::string trailing_number(const std::string& cell) {
  const std::string text = plain_cell(cell);
  return text.substr(text.find_last_not_of(kDigits) + 1);
}

// "Participant 123", "Teilnehmer/in123", "参与者123"
bool is_participant(const std::string& cell) {
  constexpr size_t kShortestWord = 6;
  const std::string text = plain_cell(cell);
  const size_t word = text.size() - trailing_number(text).size();
  return word >= kShortestWord && word < text.size() && text.find_first_of(kDigits) == word;
}

bool is_canvas_header(const Row& row) {
  return row.size() >= 3 && plain_cell(row[1]) == "id" &&
         std::ranges::any_of(row, [](const std::string& cell) {
           return cell.find("SIS") != std::string::npos || plain_cell(cell) == "student" ||
                  plain_cell(cell).starts_with("sec");
         });
}

bool is_plain_header(const Row& row) {
  static const std::set<std::string> kWords = {
      "id", "student", "name", "email", "e-mail", "login", "username", "number", "matrikelnummer"};
  return std::ranges::any_of(row, [](const std::string& cell) {
    const std::vector<std::string> words =
        support::split(support::replace_all(plain_cell(cell), "_", " "), ' ');
    return cell.find_first_of(kDigits) == std::string::npos && words.size() <= 3 &&
           std::ranges::any_of(words,
                               [](const std::string& word) { return kWords.contains(word); });
  });
}

SheetLayout find_header(const std::vector<Row>& rows) {
  constexpr size_t kFewestMoodleColumns = 5;
  std::optional<size_t> previous;
  for (size_t at = 0; at < rows.size(); ++at) {
    if (is_canvas_header(rows[at])) return {Lms::kCanvas, at, std::nullopt, 1};
    const auto filled = [](const Row& row) {
      return std::ranges::count_if(row, [](const std::string& cell) { return !cell.empty(); });
    };
    if (previous && is_participant(rows[at][0]) &&
        std::cmp_greater_equal(filled(rows[*previous]), kFewestMoodleColumns)) {
      return {Lms::kMoodle, previous};
    }
    if (!is_empty(rows[at])) previous = at;
  }
  const auto plain = std::ranges::find_if(rows, is_plain_header);
  return {Lms::kNone,
          plain == rows.end() ? std::nullopt : std::optional<size_t>(plain - rows.begin())};
}

std::optional<size_t> only_row_holding(const Sheet& sheet, const SheetLayout& layout,
                                       const std::string& text) {
  std::vector<size_t> rows = layout.student_rows;
  std::erase_if(rows, [&](size_t row) { return !row_holds(sheet.rows[row], text); });
  return rows.size() == 1 ? std::optional(rows.front()) : std::nullopt;
}

}  // namespace

SheetLayout layout_of(Sheet& sheet) {
  SheetLayout layout = find_header(sheet.rows);
  for (size_t at = layout.header ? *layout.header + 1 : 0; at < sheet.rows.size(); ++at) {
    Row& row = sheet.rows[at];
    if (is_empty(row)) continue;
    if (layout.header) row.resize(std::max(row.size(), sheet.rows[*layout.header].size()));
    if (layout.lms == Lms::kCanvas && plain_cell(row[1]).empty()) {
      const bool has_points = std::ranges::any_of(
          row, [](const std::string& cell) { return number_in_cell(cell).has_value(); });
      if (layout.student_rows.empty() && (has_points || plain_cell(row[0]) == "points possible"))
        layout.points_possible = at;
    } else if (layout.lms != Lms::kMoodle || is_participant(row[0])) {
      layout.student_rows.push_back(at);
    }
  }
  return layout;
}

std::vector<std::optional<size_t>> match_rows(const Sheet& sheet, const SheetLayout& layout,
                                              const std::vector<Student>& students) {
  std::map<std::string, size_t> by_lms_id;
  for (const size_t row : layout.student_rows)
    by_lms_id[trailing_number(sheet.rows[row][layout.lms_id_column])] = row;
  std::vector<std::optional<size_t>> rows;
  std::map<size_t, int> claims;
  for (const Student& student : students) {
    std::optional<size_t>& row = rows.emplace_back();
    if (layout.lms != Lms::kNone && !student.lms_id.empty()) {
      if (by_lms_id.contains(student.lms_id)) row = by_lms_id.at(student.lms_id);
    } else {
      // The folder's name comes first, because the instructor chose it and the student did not.
      row = only_row_holding(sheet, layout, student.name);
      if (!row && !student.id_is_doubled) row = only_row_holding(sheet, layout, student.id);
    }
    if (row) ++claims[*row];
  }
  for (std::optional<size_t>& row : rows) {
    if (row && claims[*row] > 1) row.reset();
  }
  return rows;
}

bool row_holds(const Row& row, const std::string& text) {
  const std::string wanted = plain_cell(text);
  return !wanted.empty() && std::ranges::any_of(row, [&](const std::string& cell) {
    const std::string plain = plain_cell(cell);
    return plain == wanted || plain.starts_with(wanted + "@");
  });
}

std::string describe_row(const Row& row) {
  return std::string(
      support::trim(row.size() < 2 || row[1].empty() ? row[0] : row[0] + " (" + row[1] + ")"));
}

}  // namespace warpschool::classroom
