#pragma once

#include "grading/diagnosis/trail.h"

namespace warpschool::grading {

// Whether the trail's element is right when its recorded steps are done again in double precision.
// With `filler`, only what masked-off threads hold changes, to that. Nothing if a step that would
// change has no name.
std::optional<bool> is_right_recomputed(const Trail& trail,
                                        std::optional<double> filler = std::nullopt);

}  // namespace warpschool::grading
