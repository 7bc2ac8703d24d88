#pragma once

#include <vector>

#include "grading/comparison.h"

namespace warpschool::grading {

struct Pattern {
  results::Phrase name;   // "only block 0 is right"
  results::Phrase nudge;  // In place of the name's own.
};

// Names the shape of a wrong result. At least one of `states` is not right.
Pattern name_pattern(const Comparison& comparison, const std::vector<ElementState>& states,
                     const Circumstances& circumstances);

// What the wrong values have in common, if anything. `wrong` lists some of their indices.
std::optional<Pattern> name_value_pattern(const Comparison& comparison,
                                          const std::vector<size_t>& wrong,
                                          const Circumstances& circumstances);

}  // namespace warpschool::grading
