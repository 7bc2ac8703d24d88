#pragma once

#include <string>
#include <vector>

#include "course/tokens.h"

namespace warpschool::course {

// Source that a compiler can read only as these tokens, each on its own line and, where there is
// room, in its own column. It has no comment, joined line, raw string, digit separator, digraph or
// trigraph, and an invalid token is `@`.
std::string compiled_text(const std::vector<Token>& tokens);

// Such a text with <cstdio> included if it names printf, and its line numbers unchanged.
std::string with_printf(const std::string& compiled);

}  // namespace warpschool::course
