#pragma once

#include <vector>

#include "results/listing.h"
#include "results/recording.h"
#include "results/scorecard.h"
#include "study/tools/workbench.h"

namespace warpschool::tools {

struct Recording {
  std::vector<results::RecordedLaunch> launches;
  std::vector<results::KernelListing> kernels;  // A launch has the symbol of its own.
};

// Runs the cases of a check once more, to draw them; its code must have compiled. It keeps the
// cases that the findings tell of, and of the others each launch that reaches a kernel or a line
// that no earlier one has reached.
Recording record_run(const Workbench& workbench, const results::Scorecard& card);

}  // namespace warpschool::tools
