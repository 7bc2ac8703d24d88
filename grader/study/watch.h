#pragma once

#include <functional>
#include <string>

#include "course/course.h"
#include "grading/code_check.h"

namespace warpschool::study {

// Runs one of the grader's commands, such as "hint", on a lesson.
using RunCommand = std::function<void(const std::string& name, const std::string& lesson_id)>;

// Checks the lesson on every save and obeys the keys, until the student quits. Needs a terminal.
void watch(const course::Course& course, const std::string& lesson_id,
           const grading::CheckOptions& options, const RunCommand& run_command);

}  // namespace warpschool::study
