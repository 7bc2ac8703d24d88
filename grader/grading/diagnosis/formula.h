#pragma once

#include "grading/diagnosis/trail.h"

namespace warpschool::grading {

// How a value was computed: "max(a[0, 0] * b[0, 0], 0)". Empty if that is too long to read, or
// has a step with no name.
results::Phrase formula_of(const Scene& scene, provenance::ValueId id);

// The same, or else the name of the input that it is, or else its number.
results::Phrase term_of(const Scene& scene, provenance::ValueId id);

// Its last step alone, with numbers: "exp(89.3)". Empty if that has no name.
results::Phrase step_of(const Scene& scene, provenance::ValueId id);

}  // namespace warpschool::grading
