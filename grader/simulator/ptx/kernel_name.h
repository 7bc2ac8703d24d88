#pragma once

#include <string>

namespace warpschool::ptx {

// As the C++ ABI spells it, less any anonymous namespace. A name that is not mangled is kept.
std::string demangled(const std::string& symbol);

// A kernel's name as the source spells it: "add<4>" for "_Z3addILi4EEvPKfS1_Pfi".
std::string kernel_name(const std::string& symbol);

}  // namespace warpschool::ptx
