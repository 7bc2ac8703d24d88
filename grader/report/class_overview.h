#pragma once

#include <string>

#include "results/class_summary.h"

namespace warpschool::report {

// One page: what awaits the instructor, every student with a link to their feedback, and each
// lesson's scores and commonest mistakes.
std::string class_overview_html(const results::ClassSummary& summary);

}  // namespace warpschool::report
