#pragma once

#include <string>

#include "course/question.h"
#include "report/style.h"

namespace warpschool::study {

// The heading, the prompt and any options, with the numbers of one student's variant.
std::string question_text(const course::Question& question, const results::Params& variant,
                          const report::Style& style);

// The reasons to pick from. Empty if the question has none.
std::string reasons_text(const course::Question& question, const results::Params& variant,
                         const report::Style& style);

// What kind of answer it takes: "one letter".
std::string answer_form(const course::Question& question);

}  // namespace warpschool::study
