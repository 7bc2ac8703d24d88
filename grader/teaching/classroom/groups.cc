#include "teaching/classroom/groups.h"

#include <fmt/format.h>

#include <map>

#include "support/errors.h"
#include "teaching/classroom/table.h"

namespace warpschool::classroom {

void apply_groups(ClassRecord& record, Sheet sheet, const std::string& file) {
  const Table::Headings group_headings = {"group", "group name", "team"};
  const Table table(std::move(sheet), file, {kStudentHeadings, group_headings});
  std::map<std::string, std::vector<std::string>> members;
  std::map<std::string, std::string> group_of_member;
  std::map<std::string, std::string> group_of_letters;
  for (const size_t row : table.rows()) {
    const std::string member = table.cell(row, kStudentHeadings);
    const std::string typed = table.cell(row, group_headings);
    if (member.empty() || is_blank({typed})) continue;
    const std::string& group = group_of_letters.try_emplace(letters_of(typed), typed).first->second;
    const auto [known, is_new] = group_of_member.try_emplace(plain_cell(member), group);
    if (known->second != group) {
      throw support::UsageError(
          table.about(row, fmt::format("{} is already in the group {}", member, known->second)));
    }
    if (is_new) members[group].push_back(member);
  }
  for (const auto& [group, names] : members) {
    if (names.size() == 1)
      record.notes.push_back(fmt::format("{}: the group {} has only {}", file, group, names[0]));
  }
  for (Student& student : record.students) {
    student.group = group_of_letters[letters_of(student.name)];
    // Moodle's number may be a group's. The id comes last, because the student typed it.
    for (const std::string& name :
         {student.name, student.lms == Lms::kMoodle ? "" : student.lms_id, student.id}) {
      if (student.group.empty()) student.group = group_of_member[plain_cell(name)];
    }
    student.members = members[student.group];
  }
}

}  // namespace warpschool::classroom
