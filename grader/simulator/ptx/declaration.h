#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "simulator/ptx/lexer.h"
#include "simulator/ptx/module.h"
#include "simulator/ptx/scopes.h"

// Variable declarations: .global .align 4 .b8 name[8] = {...}
namespace warpschool::ptx {

/// What the names of one declaration share.
struct Specifiers {
  Space space = Space::kGlobal;
  Type type = Type::b8;
  unsigned vector_length = 1;
  std::uint32_t alignment = 0;
  bool is_managed = false;
};

struct Declarator {
  std::string_view name;  // points into the PTX text
  Variable variable;
  std::vector<std::uint64_t> extents;  // outermost first, where 0 stands for []
};

/// Reads the dotted words that follow the state space.
Specifiers parse_specifiers(Lexer& lexer, Space space);

/// Reads a name and its array extents.
Declarator parse_declarator(Lexer& lexer, const Specifiers& specifiers);

/// Reads "= value" into the variable, if it is there.
void parse_initializer(Lexer& lexer, const ModuleNames& names, Declarator& declarator);

}  // namespace warpschool::ptx
