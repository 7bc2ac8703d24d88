#pragma once

#include <optional>

#include "execution/toolchain/python.h"

namespace warpschool::testing {

// The Python that the grader would use. Without one, a test skips itself.
std::optional<toolchain::Python> find_python(
    toolchain::Packages needed = toolchain::Packages::kTriton);

}  // namespace warpschool::testing
