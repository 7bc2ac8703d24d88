#include "teaching/classroom/marks.h"

#include <nlohmann/json.hpp>

#include "course/state_file.h"
#include "support/digest.h"

namespace warpschool::classroom {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Mark, student, lesson, row, points, comment, basis)

namespace {

constexpr int kSchema = 1;

std::vector<Mark> marks_in(const nlohmann::json& json) { return json.at("marks"); }

bool replace_mark(const ClassFolder& folder, const Mark& mark, bool keep) {
  size_t removed = 0;
  course::update_state_file(folder.marks_file(), kSchema, marks_in, [&](nlohmann::json& json) {
    std::vector<Mark> marks = json.empty() ? std::vector<Mark>() : marks_in(json);
    removed = std::erase_if(marks, [&](const Mark& other) {
      return other.student == mark.student && other.lesson == mark.lesson && other.row == mark.row;
    });
    if (keep) marks.push_back(mark);
    json["marks"] = marks;
  });
  return removed > 0;
}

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

void put_mark(const ClassFolder& folder, const Mark& mark) { replace_mark(folder, mark, true); }

bool remove_mark(const ClassFolder& folder, const Mark& mark) {
  return replace_mark(folder, mark, false);
}

}  // namespace warpschool::classroom
