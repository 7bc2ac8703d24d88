#pragma once

#include <exception>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "course/tokens.h"
#include "results/phrase.h"

namespace warpschool::course {

// A macro that cannot be defined or used as it is written.
struct MacroError : std::exception {
  MacroError(results::Phrase what_is_wrong, int where)
      : message(std::move(what_is_wrong)), line(where) {}

  results::Phrase message;
  int line;
};

// A student's own macros. They are expanded here, in the student's own code alone, so the rule
// judges what they stand for, and no compiler can apply them to given code or to a header.
class Macros {
 public:
  // Obeys and drops each #define and #undef. Throws a MacroError.
  std::vector<Token> expand(std::span<const Token> tokens);

 private:
  struct Macro {
    std::optional<std::vector<std::string>> parameters;
    std::vector<Token> body;
  };
  struct Pending {
    Token token;
    std::vector<std::string> within;  // The macros that it came from, which it cannot start again.
  };
  using Tokens = std::vector<Pending>;

  void define(const Token& directive);
  Tokens expand(Tokens input, size_t depth);
  static std::vector<Tokens> take_arguments(const Token& name, const Macro& macro, Tokens& stack);
  Tokens substitute(const Pending& name, const Macro& macro, const std::vector<Tokens>& arguments,
                    size_t depth);

  std::map<std::string, Macro> macros_;
  size_t work_ = 0;
};

}  // namespace warpschool::course
