#pragma once

#include <string>

#include "results/tuning.h"

namespace warpschool::report {

// A row for each configuration. It leaves out findings and notices. Lessons ask students to predict
// the loads, so those can be hidden.
std::string tuning_text(const results::Tuning& tuning, bool hides_loads);

}  // namespace warpschool::report
