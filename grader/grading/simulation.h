#pragma once

#include <optional>
#include <string>
#include <vector>

#include "course/lesson.h"
#include "execution/sessions/sim_session.h"
#include "execution/toolchain/toolchain.h"

namespace warpschool::grading {

struct SimulationRequest {
  const course::Lesson& lesson;
  fs::path plugin;
  const toolchain::Compiled& library;
  const toolchain::Source& source;
  std::vector<course::Case> cases;
  uint64_t seed = course::kDefaultSeed;
  std::optional<toolchain::Compiled> debug;  // Needed if a case also runs unoptimised.
  bool record_launches = false;              // Fills CodeReport::launches and pictures.
  bool applies_bans = true;
  bool stops_at_first_error = false;
  std::optional<toolchain::Python> python{};  // For a source in Triton, which has no library.
  unsigned jobs = 1;                          // Cores. Nothing but the time depends on it.
};

// For the optimised code or, if it is given, for this PTX.
sessions::SimSessionOptions session_options(const SimulationRequest& request,
                                            const std::optional<std::string>& ptx = std::nullopt);

// Runs the cases in a limited worker, applies the budgets, and takes the questions' readings.
results::CodeReport simulate(const SimulationRequest& request);

}  // namespace warpschool::grading
