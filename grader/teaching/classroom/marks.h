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
};

// A question's mark rests on its answer, a code row's on the kernel, and an override on both files.
std::string basis_of(const Work& work, const results::RubricRow* row);

std::vector<Mark> load_marks(const ClassFolder& folder);

// Replaces any mark for the same student, lesson and row.
void put_mark(const ClassFolder& folder, const Mark& mark);
// Returns whether there was one.
bool remove_mark(const ClassFolder& folder, const Mark& mark);

}  // namespace warpschool::classroom
