#pragma once

#include "results/tuning.h"
#include "study/tools/workbench.h"

namespace warpschool::tools {

struct TuneOptions {
  results::Params timing_changes;  // To the params of the lesson's timing case.
  fs::path cache;                  // A folder.
  bool fresh = false;              // Search again even if the answer is in the cache.
};

// Checks each of the lesson's configurations in the simulator and, with a card, times those that
// pass. Throws a UsageError if the lesson has none.
results::Tuning tune(const Workbench& workbench, const TuneOptions& options);

results::LoadShape load_shape(const results::Launch& launch,
                              const std::vector<grading::CaseBuffer>& buffers);

}  // namespace warpschool::tools
