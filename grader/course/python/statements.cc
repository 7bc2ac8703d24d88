#include "course/python/statements.h"

#include <algorithm>
#include <span>

#include "course/python/lexemes.h"

namespace warpschool::course::python {
namespace {

using Kind = Token::Kind;
using Tokens = std::span<const Token>;

Code code_of(Tokens tokens) { return Code({tokens.begin(), tokens.end()}); }

// The first of `words` between the brackets that open at `opener`, and not in deeper ones.
size_t find_inside(const Code& code, size_t opener, std::string_view words) {
  for (size_t at = opener + 1; at + 1 < code.after(opener); at = code.after(at)) {
    if (code.is(at, words)) return at;
  }
  return kNowhere;
}

// In `(x,)` and `a[x,]` the comma makes a tuple.
bool is_spare_comma(const Code& code, size_t at) {
  const size_t opener = code.opener_around(at);
  if (!code.is(at, ",") || !code.is(at + 1, ") ] }") || opener == kNowhere) return false;
  const Token& before = code[opener - 1];
  const bool is_applied = code.is(opener - 1, ") ] }") || before.kind == Kind::kLiteral ||
                          (before.is_word() && !is_keyword(before.text));
  if (code.is(opener, "{") || is_applied == code.is(opener, "(")) return true;
  return find_inside(code, opener, ",") < at && find_inside(code, opener, "lambda") == kNowhere;
}

// The `(` that holds the statement's whole value and changes nothing, or kNowhere.
size_t spare_parenthesis(const Code& code) {
  const size_t assignment = last_assignment(code, 0);
  const size_t opener = code.is(0, "return if elif while") ? 1 : assignment + 1;
  const size_t end = code.size() - (code.is(code.size() - 1, ":") ? 1 : 0);
  const bool is_spare =
      opener > 0 && code.is(opener, "(") && code.after(opener) == end && end > opener + 2 &&
      find_inside(code, opener, code.is(0, "if elif while") ? ", for yield :=" : "for yield :=") ==
          kNowhere;
  return is_spare ? opener : kNowhere;
}

void add_tidied(Tokens statement, std::vector<Token>& tokens) {
  const Code code = code_of(statement);
  const size_t spare = spare_parenthesis(code);
  for (size_t at = 0; at < code.size(); ++at) {
    const bool is_spare = spare != kNowhere && (at == spare || at + 1 == code.after(spare));
    if (!is_spare && !is_spare_comma(code, at)) tokens.push_back(code[at]);
  }
}

Token layout_after(const Token& token, const char* text) {
  return {Kind::kLayout, text, token.end, token.end, token.line};
}

void add_simple_statements(Tokens line, std::vector<Token>& tokens) {
  const Code code = code_of(line);
  for (size_t begin = 0, end = 0; begin < code.size(); begin = ++end) {
    while (end < code.size() && !code.is(end, ";")) end = code.after(end);
    const Tokens statement = line.subspan(begin, end - begin);
    const auto is_text = [](const Token& token) {
      return token.kind == Kind::kLiteral && token.parts.empty();
    };
    if (std::ranges::all_of(statement, is_text)) continue;
    add_tidied(statement, tokens);
    tokens.push_back(layout_after(statement.back(), ";"));
  }
}

// How many tokens stand before the block of a compound statement; 0 for any other line.
size_t header_length(Tokens line) {
  if (line.back().text == ":") return line.size();
  if (!is_among(line[0].text, "if elif else for while try except finally with def class async"))
    return 0;
  const Code code = code_of(line);
  int lambdas = 0;
  for (size_t at = 0; at < code.size(); at = code.after(at)) {
    if (code.is(at, "lambda")) ++lambdas;
    if (code.is(at, ":") && lambdas-- == 0) return at + 1;
  }
  return 0;
}

void add_line(Tokens line, std::vector<Token>& tokens) {
  const size_t header = header_length(line);
  if (header > 0) add_tidied(line.first(header), tokens);
  if (header == line.size()) return;
  if (header > 0) tokens.push_back(layout_after(line[header - 1], "{"));
  add_simple_statements(line.subspan(header), tokens);
  if (header > 0) tokens.push_back(layout_after(line.back(), "}"));
}

}  // namespace

std::vector<Token> statement_tokens(const Lines& lines) {
  std::vector<Token> tokens;
  auto begin = lines.tokens.begin();
  for (auto token = begin; token != lines.tokens.end(); ++token) {
    if (token->kind != Kind::kLayout) continue;
    if (token->text == "\n") {
      add_line({begin, token}, tokens);
    } else {
      tokens.push_back(*token);
    }
    begin = token + 1;
  }
  return tokens;
}

std::vector<Token> statement_tokens(std::string_view source) {
  return statement_tokens(read_lines(source));
}

size_t statement_begin(const Code& code, size_t at) {
  while (at > 0 && !is_layout(code, at - 1)) --at;
  return at;
}

size_t statement_end(const Code& code, size_t at) {
  while (at < code.size() && !is_layout(code, at)) ++at;
  return code.after(at);
}

size_t last_assignment(const Code& code, size_t at) {
  size_t last = kNowhere;
  // What follows a `lambda` is its parameters and its body.
  for (; at < code.size() && !is_layout(code, at) && !code.is(at, "lambda"); at = code.after(at)) {
    if (code.is(at, kAssignments)) last = at;
  }
  return last;
}

}  // namespace warpschool::course::python
