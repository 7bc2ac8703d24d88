#pragma once

#include <string>
#include <vector>

// From the names in PTX to those in the source.
namespace warpschool::machine {

// {"float const*", "int"}; none for an extern "C" kernel.
std::vector<std::string> parameter_types_of(const std::string& symbol);

// "tile" for a variable declared in a function or a namespace.
std::string variable_name_of(const std::string& symbol);

// "float" for "float const*"; empty for a type that is no pointer.
std::string pointee_of(const std::string& type);

}  // namespace warpschool::machine
