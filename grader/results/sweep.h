#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "results/finding.h"
#include "results/speed.h"

namespace warpschool::results {

// One kernel at one size, measured on a GPU.
struct Rate {
  Timing timing;
  double gb_per_s = 0;
  double share_of_peak = 0;  // From 0 to 1.
  double tflops = 0;
};

struct SweepRow {
  uint64_t elements = 0;
  std::string size;  // "n = 4096"
  double bytes = 0;  // The fewest that must move.
  double flops = 0;
  bool launch_bound = false;  // The launch, not the work, is most of the best time.
  bool fits_l2 = false;
  std::vector<std::optional<Rate>> rates;  // By kernel. None where its timed output was wrong.
};

// What the simulator counted in one case. It has no times.
struct Traffic {
  std::string size;
  uint64_t launches = 0;
  double needed_bytes = 0;
  uint64_t requested_bytes = 0;  // By threads, from and to global memory.
  uint64_t sector_bytes = 0;     // In the whole sectors that those requests touch.
  uint64_t flops = 0;

  double intensity() const { return per_sector_byte(static_cast<double>(flops)); }
  double efficiency() const { return per_sector_byte(needed_bytes); }
  double per_sector_byte(double amount) const {
    return sector_bytes == 0 ? 0 : amount / static_cast<double>(sector_bytes);
  }
};

// What `bench` found: rows on a GPU, and traffic everywhere.
struct Sweep {
  std::string lesson;
  std::string file;
  std::vector<std::string> kernels;  // That of `file` first: "yours", "solution", ...
  std::string gpu;                   // Empty without one.
  double peak_gb_per_s = 0;
  double peak_fp32_tflops = 0;
  double empty_kernel_ms = 0;
  std::vector<SweepRow> rows;
  Traffic traffic;
  std::vector<Finding> findings;  // Why the code was not measured, or not at every size.
  std::vector<std::string> notices;

  // Whether at the largest size the fp32 units, not memory, set the roof.
  bool is_compute_bound() const {
    return !rows.empty() &&
           rows.back().flops * peak_gb_per_s > rows.back().bytes * peak_fp32_tflops * 1000;
  }
};

// As scorecard_data, and back. Reading throws a ToolError if the text is something else.
std::string sweep_data(const Sweep& sweep);
Sweep sweep_from_json(const std::string& text);

}  // namespace warpschool::results
