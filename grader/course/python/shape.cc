#include "course/python/shape.h"

#include <map>

#include "course/python/scopes.h"
#include "course/python/statements.h"

namespace warpschool::course::python {

std::string shape_of(std::string_view source) {
  const Lines lines = read_lines(source);
  if (!lines.faults.empty()) return std::string(source);
  const Code code(statement_tokens(lines));
  const Scopes scopes(code);
  using Name = std::pair<size_t, std::string>;  // With its scope.
  std::map<Name, std::string> known;
  std::map<size_t, size_t> scopes_of_parameters;
  for (const Binding& binding : scopes.bindings()) {
    if (!binding.binds_name()) continue;
    // A name stands for what it imports, or else for the order in which it was bound.
    known.emplace(Name(binding.scope, code[binding.at].text),
                  binding.origin.empty() ? "@" + std::to_string(known.size()) : binding.origin);
    if (binding.kind != Binding::Kind::kParameter) continue;
    scopes_of_parameters[binding.at] = binding.scope;
  }
  std::string shape;
  for (size_t at = 0; at < code.size(); ++at) {
    const std::string& text = code[at].text;
    const bool is_parameter = scopes_of_parameters.contains(at);
    size_t scope = is_parameter ? scopes_of_parameters[at] : scopes.around(at);
    if (is_parameter || is_looked_up(code, at)) {
      while (scope != kNowhere && !known.contains({scope, text})) scope = scopes.around(scope);
      shape += known.contains({scope, text}) ? known[{scope, text}] : text;
    } else if (!code[at].is_word() || !code.is(at + 1, "=") || code.is(at - 1, ".")) {
      shape += text;
    }
    // The name of a keyword argument is left out, since it follows its parameter's.
    shape += ' ';
  }
  return shape;
}

}  // namespace warpschool::course::python
