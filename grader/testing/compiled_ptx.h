#pragma once

#include <string>

#include "simulator/target/target.h"
#include "support/files.h"

namespace warpschool::testing {

// The PTX of a file, with -G or else with line information, through the tests' shared cache. It may
// include the files beside it, and its `.file` line ends in kernel.cu. Throws if it does not
// compile.
std::string ptx_of(const fs::path& file, bool debug, const target::Target& arch = target::kDefault);

// Without what may differ between two compiles of one source: the random folder in `.file` lines
// and in a -G build's debug information, and the columns of `.loc` lines, which no finding uses.
std::string comparable_ptx(std::string ptx);

}  // namespace warpschool::testing
