#pragma once

#include <set>
#include <string>
#include <vector>

#include "course/code.h"

namespace warpschool::course {

struct Declaration {
  enum class Kind : uint8_t {
    kValue,      // A variable, a function or an enumerator.
    kClass,      // A struct, a class or a union.
    kType,       // An enum, an alias of a type or a namespace, or what `using` brings in.
    kNamespace,  // One that is opened.
    kMember,     // `A::b`, where the name is `A`.
    kOperator,   // The name is the word `operator`.
  };

  Kind kind = Kind::kValue;
  size_t name = 0;       // Its position.
  size_t statement = 0;  // Where that begins.
  bool nested = false;   // Inside a named namespace.
};

bool is_keyword(std::string_view word);
bool is_vector_type(std::string_view word);  // float4

// Whether the name at `at` follows a type, as it does where it is declared.
bool follows_type(const Code& code, size_t at);

// Finds what statements declare, from their form alone. It refers to `code`.
class Declarations {
 public:
  explicit Declarations(const Code& code);

  // What the statements from `begin` to `end` add to their own scope, and to the namespaces that
  // they open.
  std::vector<Declaration> between(size_t begin, size_t end, Scope scope) const;

 private:
  const Code& code_;
  std::set<std::string> types_;
};

}  // namespace warpschool::course
