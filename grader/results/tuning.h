#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "results/finding.h"
#include "results/params.h"
#include "results/sweep.h"

namespace warpschool::results {

// The global loads that carried most of a kernel's bytes, as the simulator executed them.
struct LoadShape {
  uint32_t bytes = 0;     // For each thread. 0 if the kernel loads nothing.
  uint32_t elements = 0;  // 4 for a four-wide load, 1 for a scalar one.
  double per_input = 0;   // Such loads by one thread, over the number of large inputs.
};

struct Occupancy {
  uint32_t blocks = 0;  // On one multiprocessor at a time.
  double share = 0;     // Of the warps that it could hold, from 0 to 1.
  std::string limit;    // "threads", "blocks", "registers" or "shared memory"
};

// One configuration. It is described by the launch that did most of its work.
struct Trial {
  Params config;
  std::vector<Finding> findings;  // A configuration with an error is not timed.
  std::string kernel;
  uint32_t threads = 0;
  LoadShape loads;
  uint32_t registers = 0;
  uint32_t spill_bytes = 0;  // Of stores.
  uint32_t shared_bytes = 0;
  Occupancy occupancy;
  std::optional<Rate> rate;
};

// What `tune` found.
struct Tuning {
  std::string lesson;
  std::string file;
  std::string gpu;     // Empty without one.
  int capability = 0;  // That the registers and the occupancy are for.
  std::string size;    // Of the timing: "n = 67108864".
  std::vector<Trial> trials;
  std::optional<size_t> best;  // The fastest trial.
  bool from_cache = false;
  std::vector<Finding> findings;  // Why nothing could be tried.
  std::vector<std::string> notices;
};

// As scorecard_data, and back. Reading throws a ToolError if the text is something else.
std::string tuning_data(const Tuning& tuning);
Tuning tuning_from_json(const std::string& text);

}  // namespace warpschool::results
