#include "simulator/ptx/kernel_name.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

#include "support/text.h"

namespace warpschool::ptx {

std::string demangled(const std::string& symbol) {
  // With -rdc, what is static gets its file's name: "__nv_static_5__a_cu_" and then its own.
  if (constexpr std::string_view kStatic = "__nv_static_"; symbol.starts_with(kStatic)) {
    char* rest = nullptr;
    const size_t length = std::strtoul(symbol.c_str() + kStatic.size(), &rest, 10);
    const std::string_view tail = rest;
    if (tail.size() > 2 && length < tail.size() - 2)
      return demangled(std::string(tail.substr(length + 2)));
  }
  if (!symbol.starts_with("_Z")) return symbol;  // It is extern "C".
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? support::replace_all(text.get(), "(anonymous namespace)::", "") : symbol;
}

bool is_tritons(const std::string& symbol) {
  return !symbol.starts_with("_Z") && symbol.find('$', 1) != std::string::npos;
}

std::string kernel_name(const std::string& symbol) {
  if (is_tritons(symbol)) return symbol.substr(0, symbol.find('$', 1));
  std::string name = demangled(symbol);
  if (name.starts_with("void ")) name.erase(0, name.find(' ') + 1);
  // The parameters are the last bracket; template arguments may have brackets of their own.
  int depth = 0;
  for (size_t i = name.size(); i-- > 0;) {
    if (name[i] == ')') ++depth;
    if (name[i] == '(' && --depth == 0) return name.substr(0, i);
  }
  return name;
}

}  // namespace warpschool::ptx
