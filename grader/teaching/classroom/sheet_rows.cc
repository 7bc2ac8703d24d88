#include "teaching/classroom/sheet_rows.h"

#include <algorithm>

#include "teaching/classroom/groups.h"

namespace warpschool::classroom {
namespace {

using Rows = SheetRows::Rows;

constexpr size_t kMoodleNameColumn = 1;

Rows rows_at(const std::map<std::string, Rows>& index, const std::string& key) {
  const auto found = index.find(key);
  return key.empty() || found == index.end() ? Rows() : found->second;
}

// A folder's name has lost some punctuation, and may have the surname first. Under blind marking it
// is the row's "Participant 123", and Moodle 3 puts "Group-" before it.
bool is_named_in(const Student& student, const Row& row) {
  const std::string folder = letters_of(student.name);
  const std::string listed = letters_of(row[kMoodleNameColumn]);
  return std::ranges::is_permutation(folder, listed) ||
         folder + student.lms_id == letters_of(row[0]) ||
         (student.name.find('-') != std::string::npos && !listed.empty() &&
          folder.ends_with(listed));
}

}  // namespace

SheetRows::SheetRows(const Sheet& sheet, const SheetLayout& layout)
    : sheet_(sheet), layout_(layout) {
  const Row& header = layout.header ? sheet.rows[*layout.header] : Row();
  for (const size_t at : layout.student_rows) {
    const Row& row = sheet.rows[at];
    by_number_[trailing_number(row[layout.lms_id_column])].insert(at);
    for (size_t column = 0; column < row.size(); ++column) {
      // Canvas heads an assignment "Week 1 (77)", and a mark there is nobody's id.
      if (layout.lms == Lms::kCanvas && column < header.size() && header[column].ends_with(')'))
        continue;
      const std::string cell = plain_cell(row[column]);
      by_cell_[cell].insert(at);
      by_cell_[cell.substr(0, cell.find('@'))].insert(at);
      if (layout.lms == Lms::kMoodle && column > kMoodleNameColumn &&
          column == layout.group_column.value_or(column))
        by_group_[letters_of(cell)].insert(at);
    }
  }
}

Rows SheetRows::holding(const std::string& text) const {
  return rows_at(by_cell_, plain_cell(text));
}

Rows SheetRows::only_row_holding(const std::string& text) const {
  const Rows rows = holding(text);
  return rows.size() == 1 ? rows : Rows();
}

// Where the Group column is not known by its heading, only Moodle's own name for a group is sought.
Rows SheetRows::moodle_group(const Student& student) const {
  const bool from_moodle =
      student.lms == Lms::kMoodle || (student.lms == Lms::kNone && !student.lms_id.empty());
  if (!layout_.group_column && !from_moodle) return {};
  Rows rows = rows_at(by_group_, letters_of(student.name));
  if (!layout_.group_column) return rows;
  std::map<std::string, Rows> alike;
  for (const size_t row : rows)
    alike[group_key(sheet_.rows[row][*layout_.group_column])].insert(row);
  return alike.size() > 1 ? rows_at(alike, group_key(student.name)) : rows;
}

SheetRows::Claim SheetRows::claim_of(const Student& student) const {
  Claim claim{.as_group = moodle_group(student)};
  const bool is_moodle_group = !claim.as_group.empty();
  for (const std::string& member : student.members) claim.as_group.merge(only_row_holding(member));
  const Rows by_id = student.id_is_doubled ? Rows() : only_row_holding(student.id);

  // One LMS's numbers mean nothing in the other's sheet.
  if (layout_.lms != Lms::kNone && !student.lms_id.empty() &&
      (student.lms == Lms::kNone || student.lms == layout_.lms)) {
    claim.own = rows_at(by_number_, student.lms_id);
    if (layout_.lms != Lms::kMoodle) return claim;
    // A group's folder carries the group's number, which may be some participant's too.
    std::erase_if(claim.own, [&](size_t row) {
      return !is_named_in(student, sheet_.rows[row]) && (is_moodle_group || !by_id.contains(row));
    });
    if (!claim.own.empty() && student.members.empty()) claim.as_group.clear();
    return claim;
  }
  // The folder's name comes first, because the instructor chose it and the student did not.
  if (!is_moodle_group) claim.own = only_row_holding(student.name);
  if (claim.own.empty() && !is_moodle_group) claim.own = by_id;
  return claim;
}

std::vector<Rows> SheetRows::match(const std::vector<Student>& students) const {
  std::vector<Claim> claims;
  std::map<size_t, int> owners;
  std::map<size_t, int> groups;
  for (const Student& student : students) {
    const Claim& claim = claims.emplace_back(claim_of(student));
    for (const size_t row : claim.own) ++owners[row];
    for (const size_t row : claim.as_group) ++groups[row];
  }
  // A member who handed in work of their own gets the mark for that.
  std::vector<Rows> rows;
  for (Claim& claim : claims) {
    std::erase_if(claim.own, [&](size_t row) { return owners[row] > 1; });
    std::erase_if(claim.as_group, [&](size_t row) { return owners[row] > 0 || groups[row] > 1; });
    claim.own.merge(claim.as_group);
    rows.push_back(std::move(claim.own));
  }
  return rows;
}

}  // namespace warpschool::classroom
