#pragma once

#include "grading/diagnosis/explanation.h"
#include "grading/simulation.h"

namespace warpschool::grading {

struct SmallCase {
  results::Params params;
  Explanation explanation;
  results::Params passing;  // Each alone makes that case pass.
};

struct SearchTask {
  std::string buffer;
  results::Params failing;
  bool shrinks = true;
  // Where the lesson has named the cause, only a case that is quick to follow is followed.
  bool is_named = false;
};

// The smallest case in which the buffer is wrong in the same way. Nothing if the failure cannot be
// repeated. This runs the student's code, so call it in a worker.
std::optional<SmallCase> find_small_case(const SimulationRequest& request, const SearchTask& task);

}  // namespace warpschool::grading
