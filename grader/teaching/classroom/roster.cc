#include "teaching/classroom/roster.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "course/answers.h"
#include "course/toml.h"
#include "support/text.h"
#include "teaching/classroom/sheet_rows.h"
#include "teaching/classroom/times.h"

namespace warpschool::classroom {
namespace {

std::set<std::string> ids_of(const Student& student, const FileStore& store) {
  std::set<std::string> ids;
  for (const auto& [lesson, work] : student.work) {
    try {
      ids.insert(course::parse_answer_sheet(store.get(work.answers), "").student);
    } catch (const course::FileError&) {
      continue;  // Its scorecard says what is wrong.
    }
  }
  ids.erase("");
  return ids;
}

// Moodle's status reads "Submitted for grading - 2 hours late". Gives the seconds, or 0 if they
// cannot be read.
std::optional<int64_t> lateness_in(const std::string& cell) {
  const std::string status = plain_cell(cell);
  for (const char* word : {" late", "zu spät", "en retard", "tarde", "te laat", "in ritardo"}) {
    const size_t at = status.find(word);
    const size_t dash = at == std::string::npos ? at : status.rfind(" - ", at);
    if (dash == std::string::npos) continue;
    const size_t begin = std::min(dash + 3, at);
    const int64_t seconds = read_duration(status.substr(begin, at - begin)).value_or(0);
    // Moodle keeps two units and drops the rest, so "1 day" is more than a day.
    return seconds >= kHour ? seconds + 1 : seconds;
  }
  return std::nullopt;
}

std::optional<int64_t> lateness_in(const Row& row, const SheetLayout& layout) {
  if (layout.status_column) return lateness_in(row[*layout.status_column]);
  for (const std::string& cell : row) {
    if (const std::optional<int64_t> seconds = lateness_in(cell)) return seconds;
  }
  return std::nullopt;
}

bool tells_of_extension(const std::string& cell) {
  const std::string status = plain_cell(cell);
  return std::ranges::any_of(
      std::array{"extension", "verlänger", "prolongation", "prórroga", "uitstel", "proroga"},
      [&](const char* word) { return status.find(word) != std::string::npos; });
}

// Of a group's members, the one with the latest due date counts, for whom it may be on time.
void take_from_moodle(const Sheet& roster, const SheetRows::Rows& rows, const SheetLayout& layout,
                      Student& student) {
  std::optional<int64_t> least;
  bool on_time = false;
  bool extended = false;
  for (const size_t at : rows) {
    const Row& row = roster.rows[at];
    const bool in_moodle_group =
        layout.group_column && letters_of(row[*layout.group_column]) == letters_of(student.name);
    if (in_moodle_group) student.group = row[*layout.group_column];
    if (const std::optional<int64_t> seconds = lateness_in(row, layout)) {
      least = std::min(least.value_or(*seconds), *seconds);
      extended |= layout.status_column && tells_of_extension(row[*layout.status_column]);
    } else if (in_moodle_group || student.members.empty()) {
      on_time = true;  // The row of a member whom only --groups names tells nothing of this work.
    }
  }
  if (on_time || !least) return;
  for (auto& [lesson, work] : student.work) {
    if (work.missing) continue;
    work.seconds_late = *least;
    work.late = true;
    work.extended = extended;
  }
}

}  // namespace

void read_student_ids(std::vector<Student>& students, const FileStore& store) {
  std::map<std::string, std::vector<Student*>> by_id;
  for (Student& student : students) {
    const std::set<std::string> ids = ids_of(student, store);
    if (ids.empty()) {
      student.notes.emplace_back(
          "no student id is set, so any questions have their default numbers");
      continue;
    }
    student.id = *ids.begin();
    if (ids.size() > 1)
      student.notes.push_back("the answers give different student ids: " +
                              support::join({ids.begin(), ids.end()}, ", "));
    for (const std::string& id : ids) by_id[plain_cell(id)].push_back(&student);
  }
  for (const auto& [id, holders] : by_id) {
    for (Student* holder : holders) {
      const auto other =
          std::ranges::find_if(holders, [&](const Student* student) { return student != holder; });
      if (other == holders.end()) continue;
      holder->id_is_doubled = true;
      holder->notes.push_back(
          fmt::format("the student id {} is also used by {}", id, (*other)->key));
    }
  }
}

std::vector<std::string> check_roster(std::vector<Student>& students, Sheet roster) {
  const SheetLayout layout = layout_of(roster);
  const SheetRows sheet_rows(roster, layout);
  const std::vector<SheetRows::Rows> rows = sheet_rows.match(students);
  std::set<size_t> absent(layout.student_rows.begin(), layout.student_rows.end());
  for (size_t i = 0; i < students.size(); ++i) {
    Student& student = students[i];
    if (!student.id.empty() && sheet_rows.holding(student.id).empty())
      student.notes.push_back(fmt::format("the student id {} is not on the roster", student.id));
    for (const size_t row : rows[i]) absent.erase(row);
    if (layout.lms == Lms::kMoodle) take_from_moodle(roster, rows[i], layout, student);
  }
  std::vector<std::string> names;
  names.reserve(absent.size());
  for (const size_t row : absent) names.push_back(describe_row(roster.rows[row], layout));
  return names;
}

}  // namespace warpschool::classroom
