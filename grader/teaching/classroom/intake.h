#pragma once

#include <vector>

#include "course/course.h"
#include "execution/toolchain/python.h"
#include "teaching/classroom/class_folder.h"

namespace warpschool::classroom {

struct Intake {
  fs::path source;  // A folder or an archive of submissions.
  std::vector<course::Lesson> lessons;
};

// Those named; else those of the record's last run; else all. Throws a UsageError if one has no
// keys.
std::vector<course::Lesson> lessons_to_grade(const course::Course& course,
                                             std::vector<std::string> names,
                                             const ClassRecord& record);

// Replaces the record's students and columns with what the source holds now, and applies its
// sheets of groups, of the roster and of dates.
void take_in(const course::Course& course, const Intake& intake, const ClassFolder& folder,
             ClassRecord& record);

// The Python that the class needs. Nothing if it needs none, or if there is none: its Triton work
// is then not graded, and is tried again at the next run.
std::optional<toolchain::Python> python_for(const ClassFolder& folder, const ClassRecord& record);

// Throws a ToolError that gives the fix, unless this machine keeps submissions away from `secrets`.
// The compiler reads a submission too, so it must be as well contained in `toolkit_folders`.
void require_containment(const std::vector<fs::path>& secrets,
                         const std::vector<fs::path>& toolkit_folders);

}  // namespace warpschool::classroom
