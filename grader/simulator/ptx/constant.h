#pragma once

#include <cstdint>
#include <string_view>

#include "simulator/ptx/lexer.h"
#include "simulator/ptx/module.h"

namespace warpschool::ptx {

/// Reads and evaluates a constant expression. The result is an immediate operand.
Operand parse_constant(Lexer& lexer);

/// Reads "+ 4", "+-4" or "- 4" if it is there; otherwise 0.
std::int64_t parse_offset(Lexer& lexer);

/// Reads one integer literal that is at most `limit`.
std::uint64_t parse_count(Lexer& lexer, std::string_view description, std::uint64_t limit);
std::uint32_t parse_count(Lexer& lexer, std::string_view description);

}  // namespace warpschool::ptx
