#pragma once

#include <vector>

#include "grading/comparison.h"

namespace warpschool::grading {

// Which elements are right, in few enough cells to be drawn. `columns` is 0 for a vector. A cell
// stands for several elements only if they are alike, or lie at the end of a long run. It is then
// right only if all are, so that a short tail is never lost. What does not fit is left out.
results::Phrase element_map(const std::vector<ElementState>& states, size_t columns);

}  // namespace warpschool::grading
