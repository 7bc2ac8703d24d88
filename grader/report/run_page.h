#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results/listing.h"
#include "results/scorecard.h"
#include "results/sweep.h"

namespace warpschool::report {

struct RunDetails {
  results::Scorecard card;  // With its launches.
  std::vector<results::KernelListing> kernels;
  std::optional<results::Sweep> sweep;
};

// The page that `report` writes.
std::string run_page_html(const RunDetails& run);

// Parts of that page. Each is empty where there is nothing to show.

// The source, with each finding and each line's memory traffic under that line.
std::string annotated_source_html(const results::Scorecard& card);
// The buffers that the lesson calls images.
std::string images_html(const std::vector<results::Picture>& pictures);
// Drawn by assets/warps.js.
std::string warp_pictures_html(const results::Scorecard& card);
std::string listing_html(const std::vector<results::KernelListing>& kernels);

}  // namespace warpschool::report
