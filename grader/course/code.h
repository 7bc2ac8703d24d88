#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "course/tokens.h"

namespace warpschool::course {

inline constexpr size_t kNowhere = std::string::npos;

// Whether `text` is one of `words`, which are set apart by single spaces.
bool is_among(std::string_view text, std::string_view words);

// Where statements stand. A function's body ends one only at file scope.
enum class Scope : uint8_t { kFile, kBlock };

// Tokens, with as much of their structure as can be told without knowing what names mean.
// A position past either end holds an empty token.
class Code {
 public:
  explicit Code(std::vector<Token> tokens);

  const std::vector<Token>& tokens() const { return tokens_; }
  size_t size() const { return tokens_.size(); }
  const Token& operator[](size_t at) const { return at < size() ? tokens_[at] : none_; }
  bool is(size_t at, std::string_view words) const { return is_among((*this)[at].text, words); }
  // A word that is looked up in the scopes around it: no member, and not after `::`.
  bool is_plain_name(size_t at) const { return (*this)[at].is_word() && !is(at - 1, ". -> ::"); }

  bool balanced() const { return balanced_; }
  size_t depth() const { return depth_; }

  // Past the token, and past its partner if it opens a bracket.
  size_t after(size_t at) const { return at < size() ? ends_[at] : size(); }
  // The innermost bracket that is open just before `at`, or kNowhere.
  size_t opener_around(size_t at) const { return at < size() ? openers_[at] : kNowhere; }
  // That bracket's partner, or the end.
  size_t scope_end(size_t at) const;
  // Past the `<...>` at `at` if it may be a template's arguments; else `at`.
  size_t after_arguments(size_t at) const;
  // Past the `template <...>` at `at`, if there is one.
  size_t after_template_head(size_t at) const;
  // Past the attribute at `at`, such as `alignas(16)`, if there is one.
  size_t after_attribute(size_t at) const;

  // Back to just after the nearest `;`, brace or directive of the same scope.
  size_t statement_begin(size_t at) const;
  // Past the statement at `at`, or kNowhere if it is not finished by `limit`.
  size_t statement_end(size_t at, size_t limit, Scope scope) const;

 private:
  size_t after_angles(size_t at, std::string_view stops) const;
  size_t simple_statement_end(size_t at, size_t limit, Scope scope) const;

  std::vector<Token> tokens_;
  Token none_;
  std::vector<size_t> ends_;
  std::vector<size_t> openers_;
  bool balanced_ = true;
  size_t depth_ = 0;
};

}  // namespace warpschool::course
