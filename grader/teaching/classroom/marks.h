#pragma once

#include <string>
#include <vector>

#include "teaching/classroom/class_folder.h"

namespace warpschool::classroom {

// Points that the instructor gave.
struct Mark {
  std::string student;  // The key.
  std::string lesson;
  std::string row;  // A question, "ordinary" or "boundary"; empty overrides the lesson's score.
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

std::vector<Mark> load_marks(const ClassFolder& folder);

// Each replaces any mark in the same place. All are saved, or none.
void change_marks(const ClassFolder& folder, const std::vector<MarkChange>& changes);

}  // namespace warpschool::classroom
