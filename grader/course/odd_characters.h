#pragma once

#include <string_view>

#include "course/tokens.h"
#include "results/finding.h"

namespace warpschool::course {

// Whether a character beyond ASCII is punctuation, a symbol or invisible, and so no part of a name.
bool is_odd_character(char32_t character);

// Says what an invalid token of `source` is, and what to type in its place.
results::Finding explain_invalid(const Token& token, std::string_view source,
                                 results::Language language);

}  // namespace warpschool::course
