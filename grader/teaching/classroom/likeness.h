#pragma once

#include <string>
#include <vector>

#include "course/course.h"
#include "teaching/classroom/class_folder.h"

namespace warpschool::classroom {

// Equal for two sources that differ only in comments, layout and the names that they declare.
std::string shape_of(const std::string& source,
                     results::Language language = results::Language::kCuda);

// Numbers each set of submissions whose kernels have one shape, in Work::twins. The untouched
// starter makes no set, and nor do the members of one group.
void find_twins(ClassRecord& record, const FileStore& store, const course::Lesson& lesson);

// Writes submissions/NAME/kernel.cpp for each student and the starter as base/kernel.cpp, as JPlag,
// Dolos and MOSS take them; in Triton they are kernel.py, in a folder of their own. Returns the
// folder that holds both.
fs::path write_for_detectors(const ClassFolder& folder, const ClassRecord& record,
                             const course::Lesson& lesson);

}  // namespace warpschool::classroom
