#pragma once

#include <optional>

#include "simulator/machine/grid.h"

namespace warpschool::machine {

// Runs every block, in an order that depends on nothing but the program and its input.
// Returns why it ended early, if it did.
std::optional<Stop> run_grid(Grid& grid);

}  // namespace warpschool::machine
