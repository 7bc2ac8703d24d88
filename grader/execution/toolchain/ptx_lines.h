#pragma once

#include <string>
#include <vector>

#include "execution/toolchain/messages.h"

namespace warpschool::toolchain {

// The source places that a line of PTX came from, from the innermost inlined call outwards. It
// needs only the line information, so it works on PTX that no parser would accept.
std::vector<Place> sources_of(const std::string& ptx, int ptx_line);

}  // namespace warpschool::toolchain
