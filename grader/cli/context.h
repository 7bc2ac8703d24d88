#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/languages.h"
#include "course/course.h"
#include "study/console.h"
#include "study/student_check.h"

// What most commands need of their surroundings.
namespace warpschool::cli {

course::Course course_of(const Arguments& arguments);

// That course in the language that the command line names, or else in the one that was chosen.
course::Course learners_course(const Arguments& arguments);

// The lesson that the one argument names or, without one, the first that is not finished. Here and
// below, a lesson must have any language that the command line names.
course::Lesson lesson_of(const course::Course& course, const Arguments& arguments);

// Every lesson that has the language which the command line names.
std::vector<std::string> all_lesson_ids(const course::Course& course, const Arguments& arguments);

// The ids that the arguments name; every lesson with --all; else the first that is not finished.
std::vector<std::string> lesson_ids_of(const course::Course& course, const Arguments& arguments);

// From --solution, --file and --answers.
study::WorkChoice work_choice_of(const Arguments& arguments);

grading::Backend backend_of(const Arguments& arguments, const std::string& fallback = "auto");

// From each --param.
results::Params params_of(const Arguments& arguments);

// The cores for the simulator: those of --jobs, or else all.
unsigned jobs_of(const Arguments& arguments);
// From --backend, --seed, --practice and --param.
grading::CheckOptions check_options_of(const Arguments& arguments);

ExitCode exit_code_of(const results::Scorecard& card);

// True with --yes. Otherwise asks, or without a terminal says that --yes is needed.
bool confirm(const Arguments& arguments, const std::string& question);

}  // namespace warpschool::cli
