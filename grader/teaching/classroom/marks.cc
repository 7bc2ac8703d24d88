#include "teaching/classroom/marks.h"

#include <nlohmann/json.hpp>

#include "course/state_file.h"
#include "support/digest.h"

namespace warpschool::classroom {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Mark, student, lesson, row, points, comment, basis)

namespace {

constexpr int kSchema = 1;

std::vector<Mark> marks_in(const nlohmann::json& json) { return json.at("marks"); }

}  // namespace

std::string basis_of(const Work& work, const results::RubricRow* row) {
  if (row == nullptr) return support::digest_of({work.kernel, work.answers});
  return row->is_code() ? work.kernel : support::digest(row->answer);
}

std::vector<Mark> load_marks(const ClassFolder& folder) {
  std::vector<Mark> marks;
  course::read_state_file(folder.marks_file(), kSchema,
                          [&](const nlohmann::json& json) { marks = marks_in(json); });
  return marks;
}

void change_marks(const ClassFolder& folder, const std::vector<MarkChange>& changes) {
  course::update_state_file(folder.marks_file(), kSchema, marks_in, [&](nlohmann::json& json) {
    std::vector<Mark> marks = json.empty() ? std::vector<Mark>() : marks_in(json);
    for (const MarkChange& change : changes) {
      std::erase_if(marks, [&](const Mark& other) { return other.same_place(change.mark); });
      if (!change.clear) marks.push_back(change.mark);
    }
    json["marks"] = marks;
  });
}

}  // namespace warpschool::classroom
