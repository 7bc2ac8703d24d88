#pragma once

#include <string_view>

#include "course/tokens.h"

// The edit rule's reading of Python. It needs no Python, and does not depend on its version.
namespace warpschool::course::python {

// The token at `at`, which is no white space, and which then moves past it. A string's text is an
// equal string on one line, and the code inside an f-string is in its `parts`.
Token take_token(std::string_view source, size_t& at);

// Whether a space must stand between two tokens, for Python to read them as two.
bool needs_space(const Token& before, const Token& after);

// Python reads this character of a name as ASCII, so that `𝐧` is `n`.
bool is_styled_letter(char32_t character);

bool is_keyword(std::string_view word);

}  // namespace warpschool::course::python
