#pragma once

#include <map>
#include <set>
#include <string>

#include "course/marked_source.h"
#include "support/files.h"

namespace warpschool::course {

// What a starter's given code, and the supplied headers that it includes, depend on.
struct GivenNames {
  // Each with the supplied header that has it, or "" for the starter.
  using Names = std::map<std::string, std::string>;

  GivenNames(const MarkedSource& starter, const fs::path& include_dir);

  Names tokens;
  Names declared;   // At file scope.
  Names called;     // By a bare name, so that an overload could take the call.
  Names operators;  // That they define.
  std::set<std::string> classes;
  std::set<std::string> includes;  // "cstdio", "tile.cuh"
};

// What an #include names, without its brackets or quotes.
std::string header_of(const std::string& directive);

// A name that CUDA gives every kernel, which given code uses without declaring it.
bool is_cuda_name(std::string_view word);

}  // namespace warpschool::course
