#pragma once

#include "results/sweep.h"
#include "study/tools/workbench.h"

namespace warpschool::tools {

// Counts the subject's traffic in the simulator and, with a card, times it beside the lesson's
// other kernels at each power of two. Throws a UsageError if the lesson is not timed.
results::Sweep bench(const Workbench& workbench);

// The plan's params for so many elements.
results::Params sweep_params(const course::TimingPlan& plan, uint64_t elements);

// Where a lesson's latest sweep on a GPU is kept. The same name with .csv and .svg is beside it.
fs::path saved_sweep_path(const fs::path& state_dir, const std::string& lesson_id,
                          results::Language language);

}  // namespace warpschool::tools
