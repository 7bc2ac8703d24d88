#pragma once

#include <string>

namespace warpschool::ptx {

// As the C++ ABI spells it, less any anonymous namespace. A name that is not mangled is kept.
std::string demangled(const std::string& symbol);

// A kernel's name as the source spells it: "add<4>" for "_Z3addILi4EEvPKfS1_Pfi".
std::string kernel_name(const std::string& symbol);

/// Whether it is one of a Triton kernel's specialisations, which are numbered: "add$2".
bool is_tritons(const std::string& symbol);

/// The name for shared memory that only Triton's compiler uses. Threads that hold copies of one
/// value race to store it there, and nothing in it is the user's doing.
inline constexpr const char* kTritonsShared = "$triton_shared";

}  // namespace warpschool::ptx
