#include "teaching/classroom/lms_sheet.h"

#include <algorithm>
#include <set>

#include "support/text.h"

namespace warpschool::classroom {
namespace {

constexpr std::string_view kDigits = "0123456789";

// "Participant 123", "Teilnehmer/in123", "参与者123"
bool is_participant(const std::string& cell) {
  constexpr size_t kShortestWord = 6;
  const std::string text = plain_cell(cell);
  const size_t word = text.size() - trailing_number(text).size();
  return word >= kShortestWord && word < text.size() && text.find_first_of(kDigits) == word;
}

// It follows "Student", or "LastName" and "FirstName".
std::optional<size_t> canvas_id_column(const Row& row) {
  const bool is_canvas = std::ranges::any_of(row, [](const std::string& cell) {
    const std::string word = letters_of(cell);
    return word.starts_with("sis") || word == "student" || word == "lastname" ||
           word.starts_with("sec");
  });
  for (const size_t column : {1, 2}) {
    if (is_canvas && row.size() > column + 1 && plain_cell(row[column]) == "id") return column;
  }
  return std::nullopt;
}

// A title or a filler row has few that differ.
size_t different_words(const Row& row) {
  std::set<std::string> words = {""};
  for (const std::string& cell : row) words.insert(letters_of(cell));
  return words.size() - 1;
}

std::optional<size_t> column_among(const Row& header, const std::set<std::string>& words) {
  const auto found = std::ranges::find_if(
      header, [&](const std::string& cell) { return words.contains(letters_of(cell)); });
  return found == header.end() ? std::nullopt : std::optional<size_t>(found - header.begin());
}

SheetLayout moodle_layout(const Row& header, size_t at) {
  return {.lms = Lms::kMoodle,
          .header = at,
          .status_column = column_among(header, {"status", "statut", "estado", "stato", "状态"}),
          .group_column = column_among(header, {"group", "gruppe", "groupe", "grupo", "gruppo",
                                                "groep", "小组", "グループ"})};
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
  size_t fullest = 0;
  for (size_t at = 0; at < rows.size(); ++at) {
    if (const std::optional<size_t> id = canvas_id_column(rows[at]))
      return {Lms::kCanvas, at, std::nullopt, *id};
    if (at > 0 && is_participant(rows[at][0]) &&
        different_words(rows[fullest]) >= kFewestMoodleColumns)
      return moodle_layout(rows[fullest], fullest);
    if (different_words(rows[at]) > different_words(rows[fullest])) fullest = at;
  }
  const auto plain = std::ranges::find_if(rows, is_plain_header);
  return {Lms::kNone,
          plain == rows.end() ? std::nullopt : std::optional<size_t>(plain - rows.begin())};
}

}  // namespace

std::string trailing_number(const std::string& cell) {
  const std::string text = plain_cell(cell);
  return text.substr(text.find_last_not_of(kDigits) + 1);
}

SheetLayout layout_of(Sheet& sheet) {
  SheetLayout layout = find_header(sheet.rows);
  for (size_t at = layout.header ? *layout.header + 1 : 0; at < sheet.rows.size(); ++at) {
    Row& row = sheet.rows[at];
    if (is_blank(row) || (layout.header && row == sheet.rows[*layout.header])) continue;
    if (layout.header) row.resize(std::max(row.size(), sheet.rows[*layout.header].size()));
    if (layout.lms == Lms::kCanvas && trailing_number(row[layout.lms_id_column]).empty()) {
      const bool has_points = std::ranges::any_of(
          row, [](const std::string& cell) { return number_in_cell(cell).has_value(); });
      if (letters_of(row[0]) == "pointspossible" ||
          (has_points && layout.student_rows.empty() && !layout.points_possible))
        layout.points_possible = at;
    } else if (layout.lms != Lms::kMoodle || is_participant(row[0])) {
      layout.student_rows.push_back(at);
    }
  }
  return layout;
}

std::string describe_row(const Row& row, const SheetLayout& layout) {
  const auto cell = [&](size_t at) {
    return std::string(at < row.size() ? support::trim(row[at]) : "");
  };
  const std::string name = layout.lms_id_column == 2 ? cell(0) + ", " + cell(1) : cell(0);
  const std::string next = cell(std::max<size_t>(layout.lms_id_column, 1));
  return next.empty() ? name : name + " (" + next + ")";
}

}  // namespace warpschool::classroom
