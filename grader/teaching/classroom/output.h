#pragma once

#include "results/class_summary.h"
#include "teaching/classroom/class_folder.h"

namespace warpschool::classroom {

// Writes the gradebook, each student's feedback and the overview, from the results and the marks.
results::ClassSummary write_output(const ClassFolder& folder, const ClassRecord& record);

}  // namespace warpschool::classroom
