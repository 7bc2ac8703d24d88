#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "results/language.h"

namespace warpschool::course {

struct Token {
  enum class Kind : uint8_t {
    kWord,
    kNumber,
    kLiteral,  // A string or a character.
    kSymbol,
    kDirective,
    kComment,
    kInvalid,  // A character that C++ has no use for, or a quote that is never closed.
    kLayout,   // In Python: the end of a statement, or either end of a block.
  };

  Kind kind = Kind::kSymbol;
  std::string text;  // A directive is one token, with its parts set apart by single spaces.
  size_t begin = 0;  // In the source.
  size_t end = 0;
  int line = 0;
  int column = 0;            // The bytes before it on its line.
  bool spaced = true;        // White space or a comment comes before it.
  std::vector<Token> parts;  // Of a directive, after its `#`; of an f-string, its code.

  bool is_word() const { return kind == Kind::kWord; }
  bool is_directive(std::string_view name) const { return !parts.empty() && parts[0].text == name; }
};

// Splits C++ as the preprocessor would, so that layout is lost and nothing can hide in a comment.
// Never fails: text that will not compile gives tokens too.
std::vector<Token> tokenize(std::string_view source);

// Without the comments.
std::vector<Token> code_tokens(std::string_view source);
// For Python, they are those of python/statements.h.
std::vector<Token> code_tokens(std::string_view source, results::Language language);

}  // namespace warpschool::course
