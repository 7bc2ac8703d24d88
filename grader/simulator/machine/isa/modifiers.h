#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "simulator/ptx/module.h"

namespace warpschool::machine::isa {

/// The modifiers of an instruction, other than its types, that no decoder has taken yet. A decoder
/// takes those that it knows, and one that is left over makes the instruction unsupported.
class Modifiers {
 public:
  void start(const ptx::Instruction& instruction) {
    left_.assign(instruction.modifiers.begin(), instruction.modifiers.end());
    take_all([](std::string_view name) { return ptx::parse_type(name).has_value(); });
  }
  bool all_taken() const { return left_.empty(); }

  bool take(std::string_view modifier) { return take_one_of({modifier}).has_value(); }
  /// Takes the first modifier that is among `choices`, and returns its position there.
  std::optional<unsigned> take_one_of(std::initializer_list<std::string_view> choices) {
    const auto found = std::ranges::find_first_of(left_, choices);
    if (found == left_.end()) return std::nullopt;
    const auto position = std::ranges::find(choices, *found) - choices.begin();
    left_.erase(found);
    return static_cast<unsigned>(position);
  }
  template <class Test>
  void take_all(Test test) {
    std::erase_if(left_, test);
  }

 private:
  std::vector<std::string_view> left_;
};

}  // namespace warpschool::machine::isa
