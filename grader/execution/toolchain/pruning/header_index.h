#pragma once

#include <string>
#include <string_view>
#include <vector>

// A compile of a small file spends most of its time on declarations that the file never names.
namespace warpschool::toolchain {

// Cuts the preprocessor's output into declarations, each with the names that it declares and uses.
// With `-dD` the output has the macros too. Code from a relative path is the user's, and is kept.
std::string index_of(std::string_view preprocessed);

// The declarations that code with these words can reach, each under its own file and line, and then
// all the macros. Whatever shares a name stays or goes together, so no overload is ever hidden.
std::string prune(std::string_view index, std::vector<std::string_view> words);

}  // namespace warpschool::toolchain
