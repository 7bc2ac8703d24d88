#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "results/finding.h"

namespace warpschool::sessions {

// An `unsupported` finding for a function of CUDA or its libraries that the simulator lacks.
// Nothing if the symbol is not one of theirs.
std::optional<results::Finding> unsupported_symbol(std::string_view symbol);

// The first line of `source` that calls the symbol, under its own name or a macro's. 0 if none.
int line_that_uses(std::string_view symbol, std::string_view source);

}  // namespace warpschool::sessions
