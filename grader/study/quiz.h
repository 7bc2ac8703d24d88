#pragma once

#include <vector>

#include "course/course.h"

namespace warpschool::study {

// Asks the questions on the console, saves each answer, and checks the lesson if one changed.
void run_quiz(const course::Course& course, const course::Lesson& lesson,
              const std::vector<course::Question>& questions, bool even_if_right);

}  // namespace warpschool::study
