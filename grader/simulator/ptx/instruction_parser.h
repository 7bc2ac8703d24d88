#pragma once

#include <optional>

#include "simulator/ptx/lexer.h"
#include "simulator/ptx/module.h"
#include "simulator/ptx/scopes.h"

namespace warpschool::ptx {

/// Reads "@p" or "@!p" if it is there.
std::optional<Guard> parse_guard(Lexer& lexer, Scopes& scopes);

/// Reads what follows the opcode, through the ';'. A label operand holds its ticket as its index.
Instruction parse_instruction(Lexer& lexer, Scopes& scopes, const Token& opcode);

}  // namespace warpschool::ptx
