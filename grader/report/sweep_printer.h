#pragma once

#include <string>

#include "results/sweep.h"

// None of these shows the sweep's findings or notices.
namespace warpschool::report {

std::string sweep_text(const results::Sweep& sweep);

// A row for each size and kernel; without a GPU, one row of the simulator's counts.
std::string sweep_csv(const results::Sweep& sweep);

// The rate at each size, and a roofline. The sweep must have a row.
std::string sweep_svg(const results::Sweep& sweep);
// The same for a page, whose styles colour it, and stack its two panels where it is narrow.
std::string sweep_figure_html(const results::Sweep& sweep);

}  // namespace warpschool::report
