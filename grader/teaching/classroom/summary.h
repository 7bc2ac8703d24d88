#pragma once

#include "results/class_summary.h"
#include "teaching/classroom/outcome.h"

namespace warpschool::classroom {

results::ClassSummary summarise(const Outcomes& outcomes);

}  // namespace warpschool::classroom
