#pragma once

#include <string>
#include <vector>

#include "course/course.h"
#include "teaching/classroom/class_folder.h"

namespace warpschool::authoring {

// The results.json of a class of one. What shows before the deadline is made without the keys.
// `metadata` is the text of submission_metadata.json, or empty.
std::string gradescope_results(const course::Course& course, const classroom::ClassFolder& folder,
                               const classroom::ClassRecord& record, const std::string& metadata);

// The results.json that stands if the grader never gets to write one.
std::string ungraded_results(const std::vector<std::string>& lessons);

}  // namespace warpschool::authoring
