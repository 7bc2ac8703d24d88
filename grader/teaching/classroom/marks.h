#pragma once

#include <array>
#include <string>
#include <vector>

#include "teaching/classroom/class_folder.h"

namespace warpschool::classroom {

// Rows that no question can have. Their points are added to the score, taken off it, and taken off
// it instead of the late policy's.
inline constexpr const char* kBonusRow = ":bonus";
inline constexpr const char* kDeductionRow = ":deduction";
inline constexpr const char* kLateRow = ":late";
inline constexpr std::array kAdjustmentRows = {kBonusRow, kDeductionRow, kLateRow};

// As the instructor types it.
inline std::string row_name(const std::string& row) {
  return row.substr(row.starts_with(':') ? 1 : 0);
}

// Points that the instructor gave.
struct Mark {
  std::string student;  // The key.
  std::string lesson;
  std::string row;  // Of the rubric, or an adjustment; empty overrides the lesson's score.
  double points = 0;
  std::string comment;
  std::string basis;  // Identifies what was marked. The mark reopens when that changes.

  bool same_place(const Mark& other) const {
    return student == other.student && lesson == other.lesson && row == other.row;
  }
};

struct MarkChange {
  Mark mark;
  bool clear = false;  // Takes the mark back.
};

// A question's mark rests on its answer, a code row's on the kernel, and an override on both files.
std::string basis_of(const Work& work, const results::RubricRow* row);

// Throws a ToolError if the file is damaged.
std::vector<Mark> load_marks(const ClassFolder& folder);

// Each replaces any mark in the same place. All are saved, or none. Hold the folder's lock.
void change_marks(const ClassFolder& folder, const std::vector<MarkChange>& changes);

// A name read in its right encoding is another key. Moves the marks of a student who has gone from
// the class to the one newcomer with the very same files.
void follow_renamed_students(const ClassFolder& folder, const std::vector<Student>& before,
                             const std::vector<Student>& now);

}  // namespace warpschool::classroom
