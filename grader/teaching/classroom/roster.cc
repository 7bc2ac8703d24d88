#include "teaching/classroom/roster.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "course/answers.h"
#include "course/toml.h"
#include "support/text.h"
#include "teaching/classroom/lms_sheet.h"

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

// Moodle's status reads "Submitted for grading - 2 hours late".
bool says_late(const std::string& cell) {
  const std::string status = plain_cell(cell);
  return status.find(" - ") != std::string::npos &&
         std::ranges::any_of(
             std::array{" late", "zu spät", "en retard", "tarde", "te laat", "in ritardo"},
             [&](const char* word) { return status.find(word) != std::string::npos; });
}

}  // namespace

void read_student_ids(std::vector<Student>& students, const FileStore& store) {
  std::map<std::string, std::vector<Student*>> by_id;
  for (Student& student : students) {
    const std::set<std::string> ids = ids_of(student, store);
    if (ids.empty()) {
      student.notes.emplace_back(
          "no student id is set, so the questions have their default numbers");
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
  const std::vector<std::optional<size_t>> rows = match_rows(roster, layout, students);
  std::set<size_t> absent(layout.student_rows.begin(), layout.student_rows.end());
  for (size_t i = 0; i < students.size(); ++i) {
    Student& student = students[i];
    const auto holds_id = [&](size_t row) { return row_holds(roster.rows[row], student.id); };
    if (!student.id.empty() && std::ranges::none_of(layout.student_rows, holds_id)) {
      student.notes.push_back(fmt::format("the student id {} is not on the roster", student.id));
    }
    const std::optional<size_t> row = rows[i];
    if (!row) continue;
    absent.erase(*row);
    if (layout.lms != Lms::kMoodle || std::ranges::none_of(roster.rows[*row], says_late)) continue;
    for (auto& [lesson, work] : student.work) work.late = !work.missing;
  }
  std::vector<std::string> notes;
  notes.reserve(absent.size());
  for (const size_t row : absent)
    notes.push_back(fmt::format("{} is on the roster, and no submission matches",
                                describe_row(roster.rows[row])));
  return notes;
}

}  // namespace warpschool::classroom
