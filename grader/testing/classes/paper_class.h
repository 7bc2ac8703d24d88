#pragma once

#include "teaching/classroom/marking.h"
#include "teaching/classroom/sheet.h"

namespace warpschool::classes {

// A class of one lesson whose results are written down, so that nothing is compiled. Of its 10
// points, 8 are for the code and 2 for the question `why`.
class PaperClass {
 public:
  static constexpr const char* kLesson = "01-fill";

  // The question is unanswered, unless there is an `answer` for the instructor to mark.
  classroom::Student& add(const std::string& name, const std::string& lms_id, double code_points,
                          const std::string& answer = "") {
    using results::RowState;
    const std::string key = lms_id.empty() ? name : name + "_" + lms_id;
    const classroom::Work work{.kernel = folder.store().put("// " + key),
                               .answers = folder.store().put(answer),
                               .job = std::to_string(record.students.size())};
    const bool right = code_points == 8;
    folder.save_result(
        work.job,
        {.lesson = kLesson,
         .status = results::Status::kFailed,
         .code_passed = right,
         .max_score = 10,
         .pass_mark = 8,
         .rows = {{"ordinary", "Ordinary inputs", right ? RowState::kRight : RowState::kPartial,
                   code_points, 8},
                  {"why", "Why", answer.empty() ? RowState::kUnanswered : RowState::kUnmarked, 0, 2,
                   answer}}});
    return record.students.emplace_back(
        classroom::Student{.key = key, .name = name, .lms_id = lms_id, .work = {{kLesson, work}}});
  }

  classroom::Outcomes outcomes() const { return {folder, record}; }
  classroom::Work& work(size_t student) { return record.students.at(student).work.at(kLesson); }

  classroom::Outcome outcome(const std::string& student) const {
    return outcomes().of(record.student_named(student), record.columns.at(0));
  }
  // The points, or else the status.
  std::string cell(const std::string& student) const {
    const classroom::Outcome found = outcome(student);
    return found.points ? classroom::Sheet().format(*found.points) : found.status;
  }
  void mark(const classroom::MarkRequest& request) const {
    classroom::change_marks(folder, {classroom::checked_change(outcomes(), request)});
  }

  support::ScratchFolder scratch;
  classroom::ClassFolder folder = classroom::ClassFolder::create(scratch.path() / "graded");
  classroom::ClassRecord record{.columns = {{kLesson, "Fill an array", 10}}};
};

}  // namespace warpschool::classes
