#include "simulator/machine/names.h"

#include "simulator/ptx/kernel_name.h"
#include "support/text.h"

namespace warpschool::machine {
namespace {

// The pieces between those separators that are outside all brackets.
std::vector<std::string> split_outside_brackets(std::string_view text, char separator) {
  std::vector<std::string> pieces(1);
  int depth = 0;
  for (const char c : text) {
    if (c == separator && depth == 0) {
      pieces.emplace_back();

      continue;
    }
    if (c == '<' || c == '(' || c == '{') ++depth;
    if (c == '>' || c == ')' || c == '}') --depth;
    pieces.back() += c;
  }
  return pieces;
}

}  // namespace

std::vector<std::string> parameter_types_of(const std::string& symbol) {
  const std::string whole = ptx::demangled(symbol);
  const std::string opening = ptx::kernel_name(symbol) + "(";
  const size_t start = whole.find(opening);
  if (start == std::string::npos || !whole.ends_with(')')) return {};
  const std::string list = whole.substr(start + opening.size());
  std::vector<std::string> types = split_outside_brackets(list.substr(0, list.size() - 1), ',');
  for (std::string& type : types) type = std::string(support::trim(type));
  return types;
}

std::string variable_name_of(const std::string& symbol) {
  // The compiler may number a variable of a function, and then the name no longer demangles.
  std::string name = ptx::demangled(symbol);
  if (name == symbol && symbol.starts_with("_ZZ")) {
    name = ptx::demangled(symbol.substr(0, symbol.find_last_not_of("_$0123456789") + 1));
  }
  return split_outside_brackets(name, ':').back();
}

std::string pointee_of(const std::string& type) {
  if (!type.ends_with('*')) return {};
  const std::string pointee = type.substr(0, type.size() - 1);
  return support::replace_all(support::replace_all(pointee, " const", ""), " volatile", "");
}

}  // namespace warpschool::machine
