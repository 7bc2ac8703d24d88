#pragma once

#include "grading/diagnosis/trail.h"

namespace warpschool::grading {

// A table of the inputs, and of the expected and actual results. A buffer that is too large to be
// shown whole is cut down to the elements that bear on the trail's.
results::Phrase exhibit(const Trail& trail);

}  // namespace warpschool::grading
