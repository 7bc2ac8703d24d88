#pragma once

#include <cstdint>
#include <functional>
#include <variant>

#include "results/phrase.h"

namespace warpschool::results {

// An int64_t is negative: every other integer is a uint64_t, so that equal numbers compare equal.
using Value = std::variant<bool, int64_t, uint64_t, double, std::string, Phrase,
                           std::vector<Phrase>, std::vector<int64_t>>;

struct Argument {
  std::string name;
  Value value;

  bool operator==(const Argument&) const = default;
};

// Throws a ToolError if there is none of that name.
const Value& argument(const Phrase& phrase, std::string_view name);

template <typename T>
const T& argument(const Phrase& phrase, std::string_view name) {
  return std::get<T>(argument(phrase, name));
}

// Visits each string among the arguments, those of nested phrases too.
void for_each_string(Phrase& phrase, const std::function<void(std::string&)>& visit);

}  // namespace warpschool::results
