#pragma once

#include "results/class_summary.h"
#include "teaching/classroom/outcome.h"

namespace warpschool::cli {

// Writes the gradebook, each student's feedback and the overview, from the results and the marks.
results::ClassSummary write_class_output(const classroom::ClassFolder& folder,
                                         const classroom::ClassRecord& record);

// At most `most` of them, each as "student lesson: text".
void print_class_notes(const std::string& heading, const std::vector<results::ClassNote>& notes,
                       size_t most);

}  // namespace warpschool::cli
