#include "course/python/lexemes.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "course/code.h"
#include "course/odd_characters.h"
#include "support/encoding.h"
#include "support/text.h"

namespace warpschool::course::python {
namespace {

using Kind = Token::Kind;

constexpr int kDeepestField = 8;
constexpr std::string_view kDigits = "0123456789_";

bool is_digit(std::string_view text, size_t at) {
  return at < text.size() && text[at] >= '0' && text[at] <= '9';
}

bool is_one_of(std::string_view text, size_t at, std::string_view letters) {
  return at < text.size() && letters.find(text[at]) != kNowhere;
}

size_t skip(std::string_view text, size_t at, std::string_view letters) {
  return std::min(text.find_first_not_of(letters, at), text.size());
}

size_t word_length(std::string_view text) {
  std::string_view rest = text;
  while (!rest.empty()) {
    std::string_view next = rest;
    const char32_t letter = support::take_character(next);
    const bool is_ascii_word =
        letter == '_' || is_digit(rest, 0) || ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z');
    if (letter < 0x80 ? !is_ascii_word : is_odd_character(letter) || is_styled_letter(letter))
      break;
    rest = next;
  }
  return text.size() - rest.size();
}

// No more than Python takes: `1if` is a number and a keyword.
size_t number_length(std::string_view text) {
  if (text[0] == '0' && is_one_of(text, 1, "xX")) return skip(text, 2, "0123456789abcdefABCDEF_");
  if (text[0] == '0' && is_one_of(text, 1, "oObB")) return skip(text, 2, kDigits);
  size_t at = skip(text, 0, kDigits);
  if (is_one_of(text, at, ".")) at = is_digit(text, at + 1) ? skip(text, at + 1, kDigits) : at + 1;
  const size_t exponent = at + (is_one_of(text, at + 1, "+-") ? 2 : 1);
  if (is_one_of(text, at, "eE") && is_digit(text, exponent)) at = skip(text, exponent, kDigits);
  return at + (is_one_of(text, at, "jJ") ? 1 : 0);
}

size_t symbol_length(std::string_view text) {
  if (text.size() >= 3 && is_among(text.substr(0, 3), "**= //= <<= >>= ...")) return 3;
  if (text.size() >= 2 &&
      is_among(text.substr(0, 2), "** // << >> <= >= == != -> := += -= *= /= %= &= |= ^= @="))
    return 2;
  return is_one_of(text, 0, "()[]{}<>;:,.+-*/%^&|~!=@") ? 1 : 0;
}

Token token_at(std::string_view source, size_t& at, int depth);

class StringReader {
 public:
  StringReader(std::string_view source, size_t quote, const std::string& prefix, int depth)
      : source_(source),
        quote_(source.substr(quote, 3) == std::string(3, source[quote]) ? 3 : 1, source[quote]),
        at_(quote + quote_.size()),
        raw_(prefix.find('r') != kNowhere),
        formatted_(prefix.find('f') != kNowhere),
        bytes_(prefix.find('b') != kNowhere),
        depth_(depth) {}

  // False if it is never closed, or a field is not.
  bool read(Token& token) {
    if (!read_text(false)) return false;
    // Before version 3.12, a field could not hold its string's own quote.
    const std::string quote = has_inner_string_ ? quote_ : "\"";
    token.text = (formatted_ ? "f" : bytes_ ? "b" : "") + quote + body_ + quote;
    token.parts = std::move(parts_);
    token.end = at_ + quote_.size();
    return true;
  }

 private:
  bool next_is(std::string_view text) const { return source_.substr(at_).starts_with(text); }

  // Nothing that is written can end a line, for Python or for any of its libraries.
  void copy_character() {
    std::string_view rest = source_.substr(at_);
    const char32_t letter = support::take_character(rest);
    at_ = source_.size() - rest.size();
    if (letter == '\n') {
      body_ += "\\n";
    } else if (letter < 0x20 || (letter >= 0x7F && letter < 0xA0)) {
      body_ += fmt::format("\\x{:02x}", static_cast<uint32_t>(letter));
    } else if (letter == 0x2028 || letter == 0x2029) {
      body_ += fmt::format("\\u{:04x}", static_cast<uint32_t>(letter));
    } else {
      if (letter == '"' || letter == '\\' || (letter == '\'' && formatted_)) body_ += '\\';
      support::append_character(body_, letter);
    }
  }

  void read_escape() {
    if (!raw_ && next_is("\\\n")) {
      at_ += 2;
    } else if (!raw_ && is_one_of(source_, at_ + 1, "\\'\"")) {
      ++at_;
      copy_character();
    } else if (!raw_ && formatted_ && next_is("\\N{")) {
      // These braces hold a character's name, and no code.
      size_t end = at_ + 3;
      while (end < source_.size() && (std::isalnum(static_cast<unsigned char>(source_[end])) != 0 ||
                                      is_one_of(source_, end, " -")))
        ++end;
      body_ += fmt::format("{}}}", source_.substr(at_, end - at_));
      at_ = is_one_of(source_, end, "}") ? end + 1 : source_.size();
    } else if (!raw_ && is_one_of(source_, at_ + 1, "abfnrtvxuUN01234567")) {
      body_ += source_.substr(at_, 2);
      at_ += 2;
    } else {
      copy_character();
      if (is_one_of(source_, at_, "\\'\"\n")) copy_character();
    }
  }

  // Up to the closing quote or, in a field's format, to the field's `}`.
  bool read_text(bool in_format) {
    while (at_ < source_.size()) {
      if (next_is(quote_)) return !in_format;
      if (next_is("\n") && quote_.size() == 1) return false;
      if (formatted_ && !in_format && (next_is("{{") || next_is("}}"))) {
        body_ += source_.substr(at_, 2);
        at_ += 2;
      } else if (formatted_ && next_is("}")) {
        return in_format;
      } else if (formatted_ && next_is("{")) {
        // Versions of Python disagree on `{{` in a format.
        if (next_is("{{") || ++depth_ > kDeepestField || !read_field()) return false;
        --depth_;
      } else if (next_is("\\")) {
        read_escape();
      } else {
        copy_character();
      }
    }
    return false;
  }

  bool read_field() {
    body_ += source_[at_++];
    parts_.push_back({.text = "("});
    for (int open = 0; open > 0 || !is_one_of(source_, at_, ":}");) {
      if (at_ >= source_.size() || open < 0) return false;
      if (is_one_of(source_, at_, " \t\f\n") || next_is("\\\n")) {
        body_ += ' ';
        ++at_;
        continue;
      }
      Token part = token_at(source_, at_, depth_);
      if (part.kind == Kind::kInvalid) return false;
      if (part.kind == Kind::kComment) continue;
      open += is_among(part.text, "( [ {") ? 1 : is_among(part.text, ") ] }") ? -1 : 0;
      if (!body_.ends_with(' ') && needs_space(parts_.back(), part)) body_ += ' ';
      has_inner_string_ |= part.kind == Kind::kLiteral;
      // As it was typed, if it can be: the usual quote may be this string's own.
      const std::string_view typed = source_.substr(part.begin, part.end - part.begin);
      const bool is_plain =
          std::ranges::all_of(typed, [](char byte) { return byte >= ' ' && byte != '\x7F'; });
      body_ += is_plain && part.parts.empty() ? typed : std::string_view(part.text);
      const std::vector<Token> inner = std::move(part.parts);
      parts_.push_back({part.kind, part.text});
      parts_.insert(parts_.end(), inner.begin(), inner.end());
    }
    parts_.push_back({.text = ")"});
    if (next_is(":")) {
      body_ += source_[at_++];
      if (!read_text(true)) return false;
    }
    body_ += source_[at_++];
    return true;
  }

  std::string_view source_;
  std::string quote_;
  size_t at_;
  bool raw_, formatted_, bytes_;
  int depth_;
  bool has_inner_string_ = false;
  std::string body_;
  std::vector<Token> parts_;
};

Token token_at(std::string_view source, size_t& at, int depth) {
  const std::string_view text = source.substr(at);
  const auto line_end = [&] { return std::min(text.find('\n'), text.size()); };
  const auto take = [&](Kind kind, size_t length) {
    at += length;
    return Token{kind, std::string(text.substr(0, length)), at - length, at};
  };
  if (text[0] == '#') return take(Kind::kComment, line_end());
  if (is_digit(text, 0) || (text[0] == '.' && is_digit(text, 1)))
    return take(Kind::kNumber, number_length(text));
  const size_t word = word_length(text);
  if (is_one_of(text, word, "'\"")) {
    const std::string prefix = support::lowercase(text.substr(0, word));
    if (prefix.empty() || is_among(prefix, "r u b f br rb fr rf")) {
      Token token{.kind = Kind::kLiteral, .begin = at};
      if (!StringReader(source, at + word, prefix, depth).read(token))
        return take(Kind::kInvalid, line_end());
      at = token.end;
      return token;
    }
  }
  if (word > 0) return take(Kind::kWord, word);
  if (const size_t length = symbol_length(text)) return take(Kind::kSymbol, length);
  std::string_view rest = text;
  support::take_character(rest);
  return take(Kind::kInvalid, text.size() - rest.size());
}

}  // namespace

Token take_token(std::string_view source, size_t& at) { return token_at(source, at, 0); }

bool needs_space(const Token& before, const Token& after) {
  return before.kind != Kind::kSymbol && after.kind != Kind::kSymbol;
}

bool is_styled_letter(char32_t character) {
  constexpr std::pair<char32_t, char32_t> kRanges[] = {
      {0xAA, 0xAA},       {0xBA, 0xBA},       {0x132, 0x133},     {0x17F, 0x17F},
      {0x1C7, 0x1CC},     {0x1F1, 0x1F3},     {0x2B0, 0x2B8},     {0x2E1, 0x2E3},
      {0x1D2C, 0x1DBF},   {0x2071, 0x2071},   {0x207F, 0x207F},   {0x2090, 0x209C},
      {0x2100, 0x217F},   {0x2C7C, 0x2C7D},   {0xA7F1, 0xA7F4},   {0xFB00, 0xFB06},
      {0x107A5, 0x107A5}, {0x1CCD6, 0x1CCF9}, {0x1D400, 0x1D7FF}, {0x1FBF0, 0x1FBF9}};
  return std::ranges::any_of(kRanges, [&](const auto& range) {
    return character >= range.first && character <= range.second;
  });
}

bool is_keyword(std::string_view word) {
  return is_among(word,
                  "False None True and as assert async await break class continue def del elif "
                  "else except finally for from global if import in is lambda nonlocal not or pass "
                  "raise return try while with yield");
}

}  // namespace warpschool::course::python
