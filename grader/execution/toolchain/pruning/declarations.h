#pragma once

#include <span>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace warpschool::toolchain {

// A declaration at namespace scope, or the opening or the end of a namespace or an `extern "C"`.
struct Declaration {
  size_t length = 0;  // In lexemes.
  // Code that has none of these names cannot tell that the declaration is missing. An operator or
  // a member goes by its classes' names. Empty for what is always needed, or was not understood.
  std::vector<std::string_view> names;
};

// The declaration with which `code` starts. `classes` gathers the classes and enums seen so far.
Declaration read_declaration(std::span<const std::string_view> code,
                             std::unordered_set<std::string_view>& classes);

}  // namespace warpschool::toolchain
