#pragma once

#include <map>
#include <string>
#include <string_view>

#include "execution/toolchain/compiled.h"

namespace warpschool::toolchain {

// Turns a compile's output into the findings, missing symbols and missing libraries of `compiled`,
// whose `own_files` must be set. Relative paths in the output start at `folder`. A finding lies in
// one of the own files, or in none; warnings about other code are left out.
void read_diagnostics(std::string_view output, const fs::path& folder, Compiled& compiled);

// What the compiler said or did, from one of its findings, for a ToolError to quote.
std::string complaint_in(const results::Finding& finding);

}  // namespace warpschool::toolchain
