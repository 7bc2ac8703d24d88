#pragma once

#include <vector>

#include "grading/case_runner.h"

namespace warpschool::grading {

// A case that passed, to be run again under conditions that must not change its results.
struct Rerun {
  size_t index = 0;  // Among the cases.
  Conditions conditions;
};

// Chooses the reruns that could turn out otherwise. Most code needs none.
class RerunPlan {
 public:
  void add(size_t index, const std::string& row, const CaseRun& passed);
  std::vector<Rerun> reruns() const;

 private:
  struct Candidate {
    size_t index = 0;
    std::string row;
    uint64_t work = 0;
  };

  std::vector<size_t> seen_by_host_;
  std::vector<Candidate> communicating_;
};

// Whether host code saw more than a summary of the data. Only then is a costly case run again.
bool host_saw_the_data(const CaseRun& passed);

// What to tell of a rerun that failed.
std::vector<results::Finding> explain_rerun(const Rerun& rerun, const CaseRun& failed);

}  // namespace warpschool::grading
