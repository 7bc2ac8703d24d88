#pragma once

#include <string_view>
#include <vector>

#include "simulator/ptx/lexer.h"
#include "simulator/ptx/module.h"
#include "simulator/ptx/scopes.h"

namespace warpschool::ptx {

/// A parameter or result, by a name that points into the PTX text.
struct NamedSymbol {
  std::string_view name;
  Symbol symbol;
};

/// Reads "{ ... }" into `function`. Its source locations, and any .global or .const variables that
/// it declares, are added to `module`.
void parse_body(Lexer& lexer, Module& module, const ModuleNames& module_names,
                const std::vector<NamedSymbol>& signature, Function& function);

/// Reads the rest of a .pragma, none of which changes what a program computes.
void skip_pragma(Lexer& lexer);

}  // namespace warpschool::ptx
