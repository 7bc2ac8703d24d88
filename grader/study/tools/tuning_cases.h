#pragma once

#include <optional>
#include <string>
#include <vector>

#include "course/lesson.h"

namespace warpschool::tools {

// What `tune` runs in the simulator, for each configuration.
struct TuningCases {
  std::vector<results::Params> checked;  // The cases that the lesson names.
  // A small case whose blocks are like those of the timed size, unless `checked` has one already.
  std::optional<results::Params> like_timed;
  std::string notice;  // Says which size the blocks are of, where that matters.
};

// `timed` are the params of the timing. The lesson must have a tuning plan.
TuningCases tuning_cases(const course::Lesson& lesson, const results::Params& timed);

}  // namespace warpschool::tools
