#include "simulator/ptx/module.h"

#include <algorithm>
#include <bit>

namespace warpschool::ptx {

std::uint64_t Operand::bits_as(Type wanted) const {
  const auto bits = static_cast<std::uint64_t>(value);
  if (wanted == Type::pred) return bits != 0 ? 1 : 0;
  if (kind == Kind::kF64 && size_of(wanted) == 4) {
    return std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<double>(bits)));
  }
  if (kind == Kind::kF32 && wanted == Type::f64) {
    const double widened = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    return std::bit_cast<std::uint64_t>(widened);
  }
  return bits;
}

bool Instruction::has(std::string_view modifier) const {
  return std::ranges::find(modifiers, modifier) != modifiers.end();
}

std::vector<Type> Instruction::types() const {
  std::vector<Type> found;
  for (const std::string& modifier : modifiers) {
    if (const auto type = parse_type(modifier)) found.push_back(*type);
  }
  return found;
}

std::optional<Space> Instruction::space() const {
  for (const std::string& modifier : modifiers) {
    if (const auto found = parse_space(modifier)) return found;
  }
  return std::nullopt;
}

const Function* Module::find_function(std::string_view name) const {
  const auto found = std::ranges::find(functions, name, &Function::name);
  return found == functions.end() ? nullptr : &*found;
}

std::vector<SourceFrame> source_frames(const Module& module, const Instruction& instruction) {
  std::vector<SourceFrame> frames;
  for (auto index = instruction.location; index; index = module.locations[*index].inlined_at) {
    const Location& location = module.locations[*index];
    const auto file = module.files.find(location.file);
    if (file != module.files.end() && location.line != 0) {
      frames.push_back({file->second, location.line});
    }
  }
  return frames;
}

}  // namespace warpschool::ptx
