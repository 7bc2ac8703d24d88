#pragma once

#include <string_view>
#include <vector>

#include "course/code.h"
#include "course/python/lines.h"

namespace warpschool::course::python {

inline constexpr std::string_view kAssignments = "= += -= *= /= //= %= **= @= &= |= ^= <<= >>=";

// The tokens in the shape of C++: a simple statement ends in the layout token ";", and a block lies
// between "{" and "}". Docstrings are left out, and so is what formatters add: a comma before a
// closing bracket, and parentheses around a whole value.
std::vector<Token> statement_tokens(const Lines& lines);
std::vector<Token> statement_tokens(std::string_view source);

// Of such tokens.
inline bool is_layout(const Code& code, size_t at) { return code[at].kind == Token::Kind::kLayout; }
inline bool begins_statement(const Code& code, size_t at) {
  return at < code.size() && !is_layout(code, at) && (at == 0 || is_layout(code, at - 1));
}
size_t statement_begin(const Code& code, size_t at);
// Past the ";" or the block. A decorator and an `else` are statements of their own.
size_t statement_end(const Code& code, size_t at);

// The last assignment operator of the simple statement that begins at `at`, or kNowhere.
size_t last_assignment(const Code& code, size_t at);

}  // namespace warpschool::course::python
