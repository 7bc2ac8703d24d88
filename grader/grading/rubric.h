#pragma once

#include "course/lesson.h"

namespace warpschool::grading {

// How the cases and budgets of one of the lesson's rows fared. A budget is met only if all its
// cases passed.
results::Tally tally_of(const std::string& row, const course::Lesson& lesson,
                        const results::CodeReport& code);

// The rows that the code earns. Nothing where it never ran, or broke a ban.
std::vector<results::RubricRow> code_rows(const course::Lesson& lesson,
                                          const results::CodeReport& code);

// Works out the score and the status from the rows and vetoes. Call it again after changing a row.
void settle(results::Scorecard& card);

}  // namespace warpschool::grading
