#include "simulator/ptx/lexer.h"

#include <fmt/format.h>

#include <algorithm>

#include "simulator/ptx/parser.h"

namespace warpschool::ptx {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || c == '$';
}

bool is_two_character_operator(std::string_view text) {
  return text == "<<" || text == ">>" || text == "<=" || text == ">=" || text == "==" ||
         text == "!=" || text == "&&" || text == "||";
}

}  // namespace

Lexer::Lexer(std::string_view text) : text_(text) { take(); }

Token Lexer::take() {
  const Token taken = current_;
  skip_blanks();
  const std::size_t start = position_;
  current_.line = line_;
  current_.kind = scan();
  current_.text = text_.substr(start, position_ - start);
  return taken;
}

bool Lexer::accept(std::string_view text) {
  if (!at(text)) return false;
  take();
  return true;
}

void Lexer::expect(std::string_view text) {
  if (!accept(text)) fail_expecting(fmt::format("'{}'", text));
}

std::string_view Lexer::expect(Token::Kind kind, std::string_view description) {
  if (!at(kind)) fail_expecting(description);
  return take().text;
}

void Lexer::skip_braces() {
  if (!at("{")) fail_expecting("'{'");
  const std::size_t close = text_.find('}', position_);
  if (close == std::string_view::npos) fail("this '{' is never closed");
  jump_to(close + 1);
  take();
}

void Lexer::fail(const std::string& cause) const { throw ParseError(current_.line, cause); }

void Lexer::fail_expecting(std::string_view description) const {
  if (at(Token::Kind::kEnd)) fail(fmt::format("expected {}, but the text ends", description));
  fail(fmt::format("expected {}, but found '{}'", description, current_.text.substr(0, 60)));
}

void Lexer::jump_to(std::size_t position) {
  const std::string_view skipped = text_.substr(position_, position - position_);
  line_ += static_cast<std::uint32_t>(std::ranges::count(skipped, '\n'));
  position_ = position;
}

void Lexer::skip_blanks() {
  while (true) {
    const char c = char_at(position_);
    if (c == ' ' || c == '\t' || c == '\r' || c == '\n' || c == '\f') {
      if (c == '\n') ++line_;
      ++position_;
    } else if (c == '/' && char_at(position_ + 1) == '/') {
      position_ = std::min(text_.find('\n', position_), text_.size());
    } else if (c == '/' && char_at(position_ + 1) == '*') {
      const std::size_t close = text_.find("*/", position_ + 2);
      if (close == std::string_view::npos) throw ParseError(line_, "this comment is never closed");
      jump_to(close + 2);
    } else {
      return;
    }
  }
}

Token::Kind Lexer::scan() {
  if (position_ == text_.size()) return Token::Kind::kEnd;
  const char c = text_[position_];
  if (is_digit(c)) {
    scan_number();
    return Token::Kind::kNumber;
  }
  if (is_word_character(c) ||
      ((c == '.' || c == '%') && is_word_character(char_at(position_ + 1)))) {
    scan_word();
    return c == '.' ? Token::Kind::kDotted : Token::Kind::kName;
  }
  if (c == '"') {
    scan_string();
    return Token::Kind::kString;
  }
  if (c < '!' || c > '~') {
    fail(fmt::format("byte 0x{:02x} cannot appear in PTX", static_cast<unsigned char>(c)));
  }
  position_ += is_two_character_operator(text_.substr(position_, 2)) ? 2 : 1;
  return Token::Kind::kPunctuation;
}

void Lexer::scan_word() {
  const bool dotted = text_[position_++] == '.';
  while (true) {
    while (is_word_character(char_at(position_))) ++position_;
    if (!dotted || text_.substr(position_, 2) != "::") return;
    position_ += 2;
  }
}

void Lexer::scan_number() {
  const char prefix = static_cast<char>(char_at(position_ + 1) | ' ');
  const bool hexadecimal =
      text_[position_] == '0' && (prefix == 'x' || prefix == 'f' || prefix == 'd');
  for (++position_;; ++position_) {
    const char c = char_at(position_);
    const bool exponent_sign =
        !hexadecimal && (c == '+' || c == '-') && (text_[position_ - 1] | ' ') == 'e';
    if (!is_word_character(c) && c != '.' && !exponent_sign) return;
  }
}

void Lexer::scan_string() {
  for (++position_; char_at(position_) != '"'; ++position_) {
    if (char_at(position_) == '\\') ++position_;
    if (position_ >= text_.size() || text_[position_] == '\n') fail("this string is never closed");
  }
  ++position_;
}

}  // namespace warpschool::ptx
