#pragma once

#include "course/course.h"
#include "course/lesson.h"
#include "report/run_page.h"

namespace warpschool::study {

// Gathers what the page of a check shows beside its scorecard. A part that cannot be had is left
// out, with a notice.
report::RunDetails run_details(const course::Course& course, const course::Lesson& lesson,
                               results::Scorecard card);

}  // namespace warpschool::study
