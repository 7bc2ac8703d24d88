#include "teaching/classroom/marks.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>
#include "course/state_file.h"
#include "support/digest.h"

namespace warpschool::classroom {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Mark, student, lesson, row, points, comment, basis)

namespace {

// It adds the adjustments, which schema 1's grader would pass over.
constexpr int kMarksSchema = 2;

void save_marks(const ClassFolder& folder, const std::vector<Mark>& marks) {
  course::write_state_file(folder.marks_file(), kMarksSchema, {{"marks", marks}});
}

// The keys in `these` and not in `those`, by the files that they handed in.
std::multimap<std::string, std::string> only_in(const std::vector<Student>& these,
                                                const std::vector<Student>& those) {
  std::multimap<std::string, std::string> keys;
  for (const Student& student : these) {
    if (std::ranges::count(those, student.key, &Student::key) > 0) continue;
    std::string files;
    for (const auto& [lesson, work] : student.work)
      files += work.kernel + work.triton_kernel + work.answers;
    if (!files.empty()) keys.emplace(files, student.key);
  }
  return keys;
}

}  // namespace

std::string basis_of(const Work& work, const results::RubricRow* row) {
  if (row == nullptr) return support::digest_of({work.kernel + work.triton_kernel, work.answers});
  return row->is_code() ? work.kernel + work.triton_kernel : support::digest(row->answer);
}

std::vector<Mark> load_marks(const ClassFolder& folder) {
  std::vector<Mark> marks;
  course::read_irreplaceable_file(
      folder.marks_file(), kMarksSchema,
      [&](const nlohmann::json& json) { json.at("marks").get_to(marks); });
  return marks;
}

void change_marks(const ClassFolder& folder, const std::vector<MarkChange>& changes) {
  std::vector<Mark> marks = load_marks(folder);
  for (const MarkChange& change : changes) {
    std::erase_if(marks, [&](const Mark& other) { return other.same_place(change.mark); });
    if (!change.clear) marks.push_back(change.mark);
  }
  save_marks(folder, marks);
}

void follow_renamed_students(const ClassFolder& folder, const std::vector<Student>& before,
                             const std::vector<Student>& now) {
  std::vector<Mark> marks = load_marks(folder);
  const auto gone = only_in(before, now);
  const auto come = only_in(now, before);
  bool moved = false;
  for (const auto& [files, key] : gone) {
    if (gone.count(files) != 1 || come.count(files) != 1) continue;
    const std::string& new_key = come.find(files)->second;
    if (std::ranges::count(marks, new_key, &Mark::student) > 0) continue;
    for (Mark& mark : marks) {
      if (mark.student != key) continue;
      mark.student = new_key;
      moved = true;
    }
  }
  if (moved) save_marks(folder, marks);
}

}  // namespace warpschool::classroom
