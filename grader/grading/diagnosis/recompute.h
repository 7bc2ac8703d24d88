#pragma once

#include "grading/diagnosis/trail.h"

namespace warpschool::grading {

// In double precision. Nothing if the operation has no name.
std::optional<double> outcome_of(provenance::Operation operation,
                                 const std::array<double, 3>& operands);

// Whether the trail's element is right when its recorded steps are done again in double precision.
// With `filler`, only what masked-off threads hold changes, to that. Nothing if a step that would
// change has no name.
std::optional<bool> is_right_recomputed(const Trail& trail,
                                        std::optional<double> filler = std::nullopt);

// Whether it is right when one of the values that it came from is another number.
bool is_right_with(const Trail& trail, provenance::ValueId changed, double number);

}  // namespace warpschool::grading
