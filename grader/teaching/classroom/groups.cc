#include "teaching/classroom/groups.h"

#include <fmt/format.h>

#include <cctype>
#include <map>
#include <set>

#include "support/errors.h"
#include "teaching/classroom/table.h"

namespace warpschool::classroom {
namespace {

using Members = std::map<std::string, std::vector<std::string>>;  // By group.

// Canvas drops a name's punctuation, so its "team11" may be Team 11 or Team 1.1.
std::string group_named_by(const Student& student, const Members& members) {
  const std::string letters = letters_of(student.name);
  std::vector<std::string> alike;
  for (const auto& [group, names] : members) {
    if (letters_of(group) == letters) alike.push_back(group);
  }
  if (alike.size() > 1 && student.lms != Lms::kCanvas) {
    std::erase_if(alike, [&](const std::string& group) {
      return group_key(group) != group_key(student.name);
    });
  }
  return alike.size() == 1 ? alike.front() : "";
}

}  // namespace

std::string group_key(const std::string& name) {
  std::string key;
  bool after_gap = false;
  bool after_digit = false;
  for (const unsigned char byte : plain_cell(name)) {
    const bool is_gap = byte < 0x80 && std::isalnum(byte) == 0;
    if (!is_gap) {
      const bool is_digit = std::isdigit(byte) != 0;
      if (after_gap && after_digit && is_digit) key += '.';
      key += static_cast<char>(byte);
      after_digit = is_digit;
    }
    after_gap = is_gap;
  }
  return key;
}

void apply_groups(ClassRecord& record, Sheet sheet, const std::string& file) {
  const Table::Headings group_headings = {"group", "group name", "team"};
  const Table table(std::move(sheet), file, {kStudentHeadings, group_headings});
  Members members;
  std::map<std::string, std::string> group_of_member;
  std::map<std::string, std::string> group_of_key;
  for (const size_t row : table.rows()) {
    const std::string member = table.cell(row, kStudentHeadings);
    const std::string typed = table.cell(row, group_headings);
    if (member.empty() || is_blank({typed})) continue;
    const std::string& group = group_of_key.try_emplace(group_key(typed), typed).first->second;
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
  std::set<std::string> handed_in_as_one;
  for (Student& student : record.students) {
    student.group = group_named_by(student, members);
    if (student.group.empty()) continue;
    student.members = members.at(student.group);
    handed_in_as_one.insert(student.group);
  }
  for (Student& student : record.students) {
    // Moodle's number may be a group's. The id comes last, because the student typed it.
    for (const std::string& name :
         {student.name, student.lms == Lms::kMoodle ? "" : student.lms_id, student.id}) {
      if (student.group.empty()) student.group = group_of_member[plain_cell(name)];
    }
    if (!handed_in_as_one.contains(student.group)) student.members = members[student.group];
  }
}

}  // namespace warpschool::classroom
