#pragma once

#include "grading/diagnosis/trail.h"

namespace warpschool::grading {

// One summand of a value, and how often it was added.
struct Term {
  double number = 0;
  double times = 0;
  std::vector<provenance::ValueId> factors;
  int line = 0;
};

// Terms that are computed alike from the same inputs are one term.
std::vector<Term> terms_of(const Trail& trail);

}  // namespace warpschool::grading
