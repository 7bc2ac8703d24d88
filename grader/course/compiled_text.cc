#include "course/compiled_text.h"

#include <fmt/format.h>

#include "support/text.h"

namespace warpschool::course {
namespace {

using Kind = Token::Kind;

// An ordinary literal with the same value, on one line.
std::string plain_literal(std::string_view text) {
  const size_t quote = text.find_first_of("\"'");
  const bool raw = quote > 0 && text[quote - 1] == 'R';
  const size_t margin = raw ? text.find('(') - quote + 1 : 1;
  const std::string_view body = text.substr(quote + margin, text.size() - quote - 2 * margin);
  std::string plain = std::string(text.substr(0, raw ? quote - 1 : quote)) + text[quote];
  bool escaped = false;
  for (const char letter : body) {
    if (static_cast<unsigned char>(letter) < ' ') {
      plain += fmt::format("{}{:03o}", escaped ? "" : "\\", static_cast<int>(letter));
    } else {
      const bool trigraph = letter == '?' && plain.ends_with('?');
      if (trigraph || (raw && (letter == '\\' || letter == '"'))) plain += '\\';
      plain += letter;
    }
    escaped = !raw && !escaped && letter == '\\';
  }
  return plain + text[quote];
}

std::string spelling_of(const Token& token) {
  switch (token.kind) {
    case Kind::kLiteral:
      return plain_literal(token.text);
    case Kind::kNumber:
      return support::replace_all(token.text, "'", "");
    case Kind::kDirective:
      return "#";
    case Kind::kInvalid:
      return "@";
    default:
      return token.text;
  }
}

class Writer {
 public:
  void write(const Token& token) {
    const bool is_directive = token.kind == Kind::kDirective;
    if (is_directive && previous_ != nullptr) new_line();
    while (line_ < token.line && (token.spaced || previous_ == nullptr)) new_line();
    put(token);
    for (const Token& part : token.parts) put(part);
    if (is_directive) new_line();
  }

  std::string text() const { return text_.ends_with('\n') ? text_ : text_ + '\n'; }

 private:
  void new_line() {
    text_ += '\n';
    ++line_;
    line_begin_ = text_.size();
    previous_ = nullptr;
  }

  bool would_fuse(const Token& token) const {
    if (token.kind == Kind::kLiteral) return previous_->kind != Kind::kSymbol;
    return (text_.back() == '?' || text_.back() == '#') && token.text[0] == text_.back();
  }

  void put(const Token& token) {
    if (previous_ != nullptr && (token.spaced || would_fuse(token))) text_ += ' ';
    const size_t column = line_begin_ + static_cast<size_t>(token.column);
    if (token.spaced && token.line == line_ && text_.size() < column) text_.resize(column, ' ');
    text_ += spelling_of(token);
    previous_ = &token;
  }

  std::string text_;
  int line_ = 1;
  size_t line_begin_ = 0;
  const Token* previous_ = nullptr;  // On this line.
};

}  // namespace

std::string compiled_text(const std::vector<Token>& tokens) {
  Writer writer;
  for (const Token& token : tokens) writer.write(token);
  return writer.text();
}

std::string with_printf(const std::string& compiled) {
  if (compiled.find("printf") == std::string::npos) return compiled;
  return (compiled.starts_with('\n') ? "#include <cstdio>" : "#include <cstdio>\n#line 1\n") +
         compiled;
}

}  // namespace warpschool::course
