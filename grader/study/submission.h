#pragma once

#include <string>
#include <vector>

#include "course/course.h"

namespace warpschool::study {

// The exercises of a lesson that are handed in: those that were worked on or, if there are none,
// the one in the course's language. With `only_that_language`, always that one.
std::vector<course::LessonPaths> exercises_to_submit(const course::Course& course,
                                                     const std::string& id,
                                                     bool only_that_language);

// The zip that a student hands in: submission.json, each lesson's files, and any runs.json.
std::string pack_submission(const course::Course& course, const std::vector<std::string>& ids,
                            const std::string& student, bool only_that_language);

// "submission-s1234567.zip"
std::string submission_name(std::string student);

// What in an answers file would cost marks without showing in the lesson's standing. May be empty.
std::string answers_warning(const fs::path& answers, const std::string& student);

}  // namespace warpschool::study
