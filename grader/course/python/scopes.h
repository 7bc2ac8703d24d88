#pragma once

#include <string>
#include <vector>

#include "course/code.h"

namespace warpschool::course::python {

// A place where code gives something a value, or takes it away.
struct Binding {
  enum class Kind : uint8_t {
    kVariable,
    kParameter,
    kDefinition,  // Of a function or a class.
    kImport,
    kOuter,      // `global` or `nonlocal`
    kAttribute,  // `a.b = ...`, at the `b`.
    kItem,       // `a[i] = ...`, at the `a`.
  };

  Kind kind = Kind::kVariable;
  size_t at = 0;
  size_t scope = kNowhere;
  std::string origin;  // What an import gives that name: "triton.language".
  std::string module;  // What it loads, for `import a.b` and `from a import b` alike: "a.b".

  bool binds_name() const { return kind <= Kind::kImport; }
};

// The functions and classes of statement tokens, and what is bound in each. A scope is the "{" of
// its block, and the file's is kNowhere.
class Scopes {
 public:
  explicit Scopes(const Code& code);

  size_t around(size_t at) const { return scopes_.at(at); }
  const std::vector<Binding>& bindings() const { return bindings_; }

 private:
  std::vector<size_t> scopes_;
  std::vector<Binding> bindings_;
};

// A word that Python looks up: no keyword, attribute or name of a keyword argument.
bool is_looked_up(const Code& code, size_t at);

}  // namespace warpschool::course::python
