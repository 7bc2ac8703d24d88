#pragma once

#include <vector>

#include "grading/comparison.h"

namespace warpschool::grading {

// Which elements are right, in few enough cells to be drawn. `columns` is 0 for a vector. A cell
// that stands for several elements is right only if all are, so that a short tail is never lost.
// Where such cells would hide the pattern, it is a close-up of a part.
results::Phrase element_map(const std::vector<ElementState>& states, size_t columns);

}  // namespace warpschool::grading
