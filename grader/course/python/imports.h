#pragma once

#include <vector>

#include "course/tokens.h"

namespace warpschool::course::python {

// Statement tokens, with the imports at the top of the file sorted, and one for each name. Editors
// merge and sort them, and the order of harmless imports means nothing.
std::vector<Token> with_sorted_imports(std::vector<Token> tokens);

}  // namespace warpschool::course::python
