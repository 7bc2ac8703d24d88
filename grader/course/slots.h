#pragma once

#include <string>
#include <vector>

#include "course/code.h"
#include "course/marked_source.h"

namespace warpschool::course {

// One token of a starter, or one place where a student may write.
struct Slot {
  enum class Kind : uint8_t {
    kToken,
    kHole,  // An editable span.
    kLead,  // Before the variable that a blank defines, for statements that lead up to it.
    kRoom,  // Between two declarations at file scope, for additions.
  };

  // An open slot takes any balanced tokens in C++. In Python it takes one of the other two.
  enum class Takes : uint8_t { kTokens, kExpression, kStatements };

  Kind kind = Kind::kToken;
  const Span* span = nullptr;      // Null for a room.
  Token token;                     // Its place is in the span.
  std::vector<std::string> twins;  // The #include lines of its run, which formatters sort.
  bool is_outer_brace = false;     // Opens a function or a class at file scope.
  bool needs_value = false;        // A hole that cannot be empty.
  bool ends_statement = false;     // A hole after which given code begins a new statement.
  Takes takes = Takes::kTokens;
  std::vector<std::string> own_names;  // In Python: given names that are the hole's to assign.

  bool is_open() const { return kind != Kind::kToken; }
  bool is_guard() const { return span != nullptr && span->kind == SpanKind::kGuard; }
  bool matches(const Token& other) const;
};

enum class Blanks : uint8_t {
  kAsMarked,
  // `return ______;` and `x = ______;` may be any statements, and `const T x = ______;` any that
  // declare `T x`.
  kAsStatements,
};

// The slots refer to `starter`, which must outlive them.
std::vector<Slot> slots_of(const MarkedSource& starter, Blanks blanks = Blanks::kAsMarked);

// The starter's tokens, with one word for each editable span.
Code given_code(const MarkedSource& starter);

// The starter's text with each addition at file scope, before the declaration that holds the span
// of its name, or at the end if its name is empty.
std::string with_additions(const MarkedSource& starter, const Fillings& additions);

}  // namespace warpschool::course
