#include "course/tokens.h"

#include <algorithm>
#include <array>

#include "course/odd_characters.h"
#include "course/python/statements.h"
#include "support/encoding.h"

namespace warpschool::course {
namespace {

using Kind = Token::Kind;
using namespace std::string_view_literals;

constexpr size_t kLongestRawDelimiter = 16;

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_ascii_word(char letter) {
  const char lower = static_cast<char>(letter | 0x20);
  return is_digit(letter) || (lower >= 'a' && lower <= 'z') || letter == '_';
}

// The bytes of the first character, if a name can hold it; else 0.
size_t letter_length(std::string_view text) {
  if (text.empty()) return 0;
  if (static_cast<unsigned char>(text[0]) < 0x80)
    return is_ascii_word(text[0]) || text[0] == '$' ? 1 : 0;
  const size_t before = text.size();
  return is_odd_character(support::take_character(text)) ? 0 : before - text.size();
}

// The source with each backslash-newline taken out, and where every character came from.
struct Spliced {
  std::string text;
  std::vector<size_t> origins;
};

Spliced splice(std::string_view source) {
  Spliced spliced;
  for (size_t at = 0; at < source.size(); ++at) {
    if (source[at] == '\\') {
      const size_t next = source.find_first_not_of(" \t\f\v\0"sv, at + 1);
      if (next != std::string::npos && source[next] == '\n') {
        at = next;
        continue;
      }
    }
    spliced.text += source[at];
    spliced.origins.push_back(at);
  }
  return spliced;
}

struct Lexeme {
  Kind kind;
  size_t length;
};

Lexeme quoted(std::string_view text, size_t quote) {
  size_t at = quote + 1;
  while (at < text.size() && text[at] != text[quote] && text[at] != '\n')
    at += text[at] == '\\' && !text.substr(at + 1).starts_with('\n') ? 2 : 1;
  if (at < text.size() && text[at] != '\n') return {Kind::kLiteral, at + 1};
  return {Kind::kInvalid, std::min(at, text.size())};
}

// From its opening quote.
Lexeme raw_string(std::string_view text) {
  const size_t bracket =
      text.substr(0, kLongestRawDelimiter + 2).find_first_of("() \\\t\v\f\n\0"sv);
  if (bracket == std::string::npos || text[bracket] != '(') return {Kind::kInvalid, 1};
  const std::string closer = ")" + std::string(text.substr(1, bracket - 1)) + '"';
  const size_t found = text.find(closer, bracket);
  if (found == std::string::npos) return {Kind::kInvalid, text.size()};
  return {Kind::kLiteral, found + closer.size()};
}

size_t number_length(std::string_view text) {
  size_t at = 1;
  while (at < text.size()) {
    const char previous = static_cast<char>(text[at - 1] | 0x20);
    const bool sign = (text[at] == '+' || text[at] == '-') && (previous == 'e' || previous == 'p');
    const bool separator = text[at] == '\'' && at + 1 < text.size() && is_ascii_word(text[at + 1]);
    const size_t step = sign || separator || text[at] == '.' ? 1 : letter_length(text.substr(at));
    if (step == 0) break;
    at += step;
  }
  return at;
}

// Runs of < and > stay single characters: some formatters write <<<a, b>>> as << <a, b>> >.
Lexeme symbol(std::string_view text) {
  constexpr std::array<std::string_view, 24> kPairs = {
      "++", "--", "&&", "||", "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=",
      "%=", "&=", "|=", "^=", "->", "::", "##", "%:", "<%", "%>", "<:", ":>"};
  if (text.starts_with("%:%:")) return {Kind::kSymbol, 4};
  if (text.starts_with("<::") && !text.starts_with("<:::") && !text.starts_with("<::>"))
    return {Kind::kSymbol, 1};
  if (std::ranges::count(kPairs, text.substr(0, 2)) > 0) return {Kind::kSymbol, 2};
  if ("{}[]()<>;:,.?+-*/%^&|~!=#"sv.find(text[0]) != std::string::npos) return {Kind::kSymbol, 1};
  const size_t before = text.size();
  support::take_character(text);
  return {Kind::kInvalid, before - text.size()};
}

Lexeme lexeme(std::string_view text) {
  if (text.starts_with("//")) return {Kind::kComment, std::min(text.find('\n'), text.size())};
  if (text.starts_with("/*"))
    return {Kind::kComment, std::min(text.find("*/", 2), text.size() - 2) + 2};
  if (is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1])))
    return {Kind::kNumber, number_length(text)};
  size_t word = 0;
  while (const size_t step = letter_length(text.substr(word))) word += step;
  constexpr std::array<std::string_view, 5> kPrefixes = {"", "u8", "u", "U", "L"};
  if (word < text.size() && (text[word] == '"' || text[word] == '\'') &&
      std::ranges::count(kPrefixes, text.substr(0, word)) > 0) {
    return quoted(text, word);
  }
  return word > 0 ? Lexeme{Kind::kWord, word} : symbol(text);
}

std::string without_digraph(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kDigraphs = {
      {{"%:", "#"}, {"%:%:", "##"}, {"<%", "{"}, {"%>", "}"}, {"<:", "["}, {":>", "]"}}};
  for (const auto& [digraph, plain] : kDigraphs) {
    if (text == digraph) return std::string(plain);
  }
  return std::string(text);
}

// The token at `at`, which then moves past it.
Token take_token(std::string_view source, const Spliced& spliced, size_t& at) {
  const std::string_view text = std::string_view(spliced.text).substr(at);
  const auto [kind, length] = lexeme(text);
  Token token{kind, without_digraph(text.substr(0, length)), spliced.origins[at],
              spliced.origins[at + length - 1] + 1};
  at += length;
  constexpr std::array<std::string_view, 5> kRawOpeners = {"R\"", "u8R\"", "uR\"", "UR\"", "LR\""};
  if (kind != Kind::kWord || std::ranges::count(kRawOpeners, text.substr(0, length + 1)) == 0)
    return token;
  // A backslash joins no lines inside a raw string.
  const size_t quote = spliced.origins[at];
  const Lexeme raw = raw_string(source.substr(quote));
  token.kind = raw.kind;
  token.text += source.substr(quote, raw.length);
  token.end = quote + raw.length;
  at = static_cast<size_t>(std::ranges::lower_bound(spliced.origins, token.end) -
                           spliced.origins.begin());
  return token;
}

void add_part(Token& directive, Token part) {
  // `#define F(x)` takes an argument, and `#define F (x)` does not.
  const bool joined = directive.is_directive("define") && directive.parts.size() == 2 &&
                      part.text == "(" && !part.spaced;
  directive.text += (joined ? "" : " ") + part.text;
  directive.end = part.end;
  if (part.text.find('\n') != std::string::npos)
    part.kind = Kind::kInvalid;  // Its line ends a raw string.
  directive.parts.push_back(std::move(part));
}

}  // namespace

std::vector<Token> tokenize(std::string_view source) {
  const Spliced spliced = splice(source);
  std::vector<Token> tokens;
  size_t directive = std::string::npos;  // The index of the token that this line is being added to.
  bool starts_line = true;
  bool spaced = true;
  size_t counted_to = 0;
  size_t line_begin = 0;
  int line = 1;
  for (size_t at = 0; at < spliced.text.size();) {
    if (" \t\n\f\v\r"sv.find(spliced.text[at]) != std::string::npos) {
      spaced = true;
      if (spliced.text[at++] != '\n') continue;
      directive = std::string::npos;
      starts_line = true;
      continue;
    }
    Token token = take_token(source, spliced, at);
    while (counted_to < token.begin) {
      if (source[counted_to++] != '\n') continue;
      ++line;
      line_begin = counted_to;
    }
    token.line = line;
    token.column = static_cast<int>(token.begin - line_begin);
    token.spaced = spaced;
    spaced = token.kind == Kind::kComment;
    if (token.kind != Kind::kComment && directive != std::string::npos) {
      add_part(tokens[directive], std::move(token));
      continue;
    }
    if (token.text.starts_with('#'))
      token.kind = starts_line && token.text == "#" ? Kind::kDirective : Kind::kInvalid;
    if (token.kind == Kind::kDirective) directive = tokens.size();
    starts_line = starts_line && token.kind == Kind::kComment;
    tokens.push_back(std::move(token));
  }
  return tokens;
}

std::vector<Token> code_tokens(std::string_view source) {
  std::vector<Token> tokens = tokenize(source);
  std::erase_if(tokens, [](const Token& token) { return token.kind == Kind::kComment; });
  return tokens;
}

std::vector<Token> code_tokens(std::string_view source, results::Language language) {
  return language == results::Language::kTriton ? python::statement_tokens(source)
                                                : code_tokens(source);
}

}  // namespace warpschool::course
