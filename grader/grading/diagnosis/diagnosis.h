#pragma once

#include "grading/simulation.h"

namespace warpschool::grading {

// Adds to the first finding about wrong values the smallest case that fails in the same way, and
// where the wrong value came from. It runs in a worker of its own, and changes nothing else: if it
// cannot tell, the report stays as it is.
void diagnose(const SimulationRequest& request, results::CodeReport& report);

}  // namespace warpschool::grading
