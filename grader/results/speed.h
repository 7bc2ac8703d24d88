#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results/phrase.h"

namespace warpschool::results {

// Measured on a GPU, in milliseconds.
struct Timing {
  double median_ms = 0;
  double p20_ms = 0;
  double p80_ms = 0;
  int samples = 0;
};

// The student's code against a reference, on one card in one run.
struct Speed {
  std::string gpu;             // "NVIDIA H100 80GB HBM3"
  std::string size;            // "n = 134217728"
  std::string reference_name;  // "solution" or "library baseline"
  Timing student;
  Timing reference;
  double ratio = 0;  // The student's median time over the reference's.
  double gb_per_s = 0;
  double peak_gb_per_s = 0;
  double share_of_peak = 0;  // From 0 to 1.
  double tflops = 0;
  std::optional<int> score;  // From 0 to 100; none when the timing cannot be trusted.
  bool inconclusive = false;
  std::vector<Phrase> notices;
};

}  // namespace warpschool::results
