#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "course/tokens.h"
#include "results/finding.h"

namespace warpschool::course {

// Whether a character beyond ASCII is punctuation, a symbol or invisible, and so no part of a name.
bool is_odd_character(char32_t character);

// Says what an invalid token of `source` is, and what to type in its place.
results::Finding explain_invalid(const Token& token, std::string_view source,
                                 results::Language language);

// The same for the first few invalid tokens of CUDA code, apart from those that are excused.
// Adjacent ones are one mistyped character, and so one finding.
std::vector<results::Finding> invalid_characters(
    const std::vector<Token>& tokens, std::string_view source,
    const std::function<bool(const Token&)>& is_excused = nullptr);

}  // namespace warpschool::course
