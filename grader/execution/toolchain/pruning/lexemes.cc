#include "execution/toolchain/pruning/lexemes.h"

#include <algorithm>

#include "execution/toolchain/scanner.h"

namespace warpschool::toolchain {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_letter(char letter) {
  const char lower = static_cast<char>(letter | 0x20);
  return (lower >= 'a' && lower <= 'z') || letter == '_' || letter == '$' ||
         static_cast<unsigned char>(letter) >= 0x80;
}

size_t length_of_first(std::string_view text) {
  const char first = text[0];
  size_t at = 1;
  if (is_letter(first) || is_digit(first)) {
    while (at < text.size() && (is_letter(text[at]) || is_digit(text[at]) ||
                                (is_digit(first) && (text[at] == '.' || text[at] == '\'')))) {
      ++at;
    }
  } else if (first == '"' || first == '\'') {
    while (at < text.size() && text[at] != first && text[at] != '\n')
      at += text[at] == '\\' ? 2 : 1;
    if (at < text.size() && text[at] == first) ++at;
  } else if (first == '#' || text.starts_with("//")) {
    at = text.find('\n');
  } else if (text.starts_with("/*")) {
    at = std::min(text.find("*/", 2), text.size()) + 2;
  } else if (text.starts_with("::") || text.starts_with("->") || text.starts_with("<<") ||
             (text.substr(1).starts_with('=') && std::string_view("<>=!").find(first) < 4)) {
    at = 2;
  }
  return std::min(at, text.size());
}

}  // namespace

std::vector<Lexeme> lexemes_of(std::string_view text) {
  std::vector<Lexeme> lexemes;
  int line = 1;
  while (!text.empty()) {
    if (static_cast<unsigned char>(text[0]) <= ' ') {
      if (text[0] == '\n') ++line;
      text.remove_prefix(1);
      continue;
    }
    const std::string_view lexeme = text.substr(0, length_of_first(text));
    text.remove_prefix(lexeme.size());
    if (lexeme.starts_with("/*")) {
      line += static_cast<int>(std::ranges::count(lexeme, '\n'));
    } else if (!lexeme.starts_with("//")) {
      lexemes.push_back({lexeme, line});
    }
  }
  return lexemes;
}

bool is_word(std::string_view lexeme) { return !lexeme.empty() && is_letter(lexeme[0]); }

std::vector<std::string_view> words_in(std::string_view text) {
  std::vector<std::string_view> words;
  for (const Lexeme& lexeme : lexemes_of(text)) {
    if (is_word(lexeme.text)) words.push_back(lexeme.text);
    if (lexeme.is_directive())
      std::ranges::copy(words_in(lexeme.text.substr(1)), std::back_inserter(words));
  }
  return words;
}

std::optional<LineMarker> LineMarker::parse(std::string_view text) {
  Scanner scanner(text);
  const std::optional<int> line = scanner.skip("# ") ? scanner.number() : std::nullopt;
  if (!line || !scanner.skip(" \"")) return std::nullopt;
  const std::string_view rest = scanner.rest();
  const size_t quote = rest.rfind('"');
  if (quote == std::string_view::npos) return std::nullopt;
  return LineMarker{*line, rest.substr(0, quote),
                    rest.substr(std::min(rest.find(" 3", quote), rest.size()))};
}

std::string LineMarker::text() const {
  return "# " + std::to_string(line) + " \"" + std::string(file) + '"' + std::string(flags);
}

}  // namespace warpschool::toolchain
