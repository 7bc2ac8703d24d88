#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace warpschool::ptx {

struct Token {
  enum class Kind : std::uint8_t { kName, kDotted, kNumber, kString, kPunctuation, kEnd };
  Kind kind = Kind::kEnd;
  std::string_view text;  // a dotted word keeps its dot, and a string its quotes
  std::uint32_t line = 1;
};

/// Splits PTX into tokens on demand. "ld.global.f32" is a name and two dotted words.
/// Everything that expects a token throws ParseError when another one comes.
class Lexer {
 public:
  explicit Lexer(std::string_view text);

  const Token& peek() const { return current_; }
  bool at(Token::Kind kind) const { return current_.kind == kind; }
  bool at(std::string_view text) const { return current_.text == text; }

  Token take();
  /// Takes the next token only if it reads `text`.
  bool accept(std::string_view text);
  void expect(std::string_view text);
  std::string_view expect(Token::Kind kind, std::string_view description);

  /// At a '{': moves past the next '}' without reading what lies between.
  void skip_braces();

  [[noreturn]] void fail(const std::string& cause) const;
  [[noreturn]] void fail_expecting(std::string_view description) const;

 private:
  char char_at(std::size_t position) const {
    return position < text_.size() ? text_[position] : '\0';
  }
  void jump_to(std::size_t position);
  void skip_blanks();
  Token::Kind scan();
  void scan_word();
  void scan_number();
  void scan_string();

  std::string_view text_;
  std::size_t position_ = 0;
  std::uint32_t line_ = 1;
  Token current_;
};

}  // namespace warpschool::ptx
