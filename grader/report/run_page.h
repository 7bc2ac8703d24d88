#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "results/listing.h"
#include "results/recording.h"
#include "results/scorecard.h"
#include "results/sweep.h"

namespace warpschool::report {

// A question with this student's numbers, and what they said.
struct AskedQuestion {
  std::string text;
  std::string unit;
  std::string answer;  // Without its reason. Empty if it is missing or cannot be read.
  std::vector<std::string> options;  // Those that the answer names: "(b) It waits."
  std::vector<std::string> reasons;  // Likewise.
};

struct RunDetails {
  results::Scorecard card;
  std::vector<results::RecordedLaunch> launches;
  std::vector<results::KernelListing> kernels;
  std::map<std::string, AskedQuestion> questions;  // By id.
  std::optional<results::Sweep> sweep;
  bool is_solution = false;
  bool answers_are_keys = false;
};

// The page that `report` writes.
std::string run_page_html(const RunDetails& run);

}  // namespace warpschool::report
