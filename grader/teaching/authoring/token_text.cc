#include "teaching/authoring/token_text.h"

#include <algorithm>
#include <cctype>
#include <cstring>

#include "course/python/lines.h"
#include "course/tokens.h"

namespace warpschool::authoring {
namespace {

constexpr int kPassageWeight = 26;

bool is_in_word(unsigned char byte) {
  return std::isalnum(byte) != 0 || byte == '_' || byte >= 0x80;
}

bool is_ignored(char letter, bool starts_line) {
  return std::isspace(static_cast<unsigned char>(letter)) != 0 ||
         std::string_view(starts_line ? "\\\"`/#>*" : "\\\"`").find(letter) != std::string::npos;
}

}  // namespace

TokenText::TokenText(std::string_view source) {
  int line = 1;
  bool starts_line = true;
  for (size_t at = 0; at < source.size();) {
    if (is_ignored(source[at], starts_line)) {
      line += source[at] == '\n' ? 1 : 0;
      starts_line = starts_line || source[at] == '\n';
      ++at;
      continue;
    }
    starts_line = false;
    size_t length = 1;
    if (is_in_word(source[at])) {
      while (at + length < source.size() && is_in_word(source[at + length])) ++length;
      const bool follows_word = !words_.empty() && words_.back().end + 1 == joined_.size();
      words_.push_back({at, line, joined_.size(), joined_.size() + length, follows_word ? 2 : 1});
    }
    joined_.append(source, at, length) += ' ';
    at += length;
  }
}

std::vector<TokenText::Passage> TokenText::passages() const {
  std::vector<Passage> found;
  for (auto first = words_.begin(); first != words_.end(); ++first) {
    auto last = first;
    for (int sum = 1; sum < kPassageWeight; sum += last->weight) {
      if (++last == words_.end()) return found;
    }
    const auto text = std::string_view(joined_).substr(first->begin, last->end - first->begin);
    found.push_back({std::hash<std::string_view>()(text), std::span<const Word>(first, last + 1)});
  }
  return found;
}

int TokenText::weight() const {
  int sum = 0;
  for (const Word& word : words_) sum += word.weight;
  return sum;
}

std::optional<int> TokenText::line_of(const TokenText& part) const {
  if (part.words_.empty()) return std::nullopt;
  const auto* const found = static_cast<const char*>(
      ::memmem(joined_.data(), joined_.size(), part.joined_.data(), part.joined_.size()));
  if (found == nullptr) return std::nullopt;
  const auto place = static_cast<size_t>(found - joined_.data());
  return std::ranges::lower_bound(words_, place, {}, &Word::begin)->line;
}

std::string without_comments(std::string source, results::Language language) {
  for (const course::Token& token : language == results::Language::kTriton
                                        ? course::python::read_lines(source).comments
                                        : course::tokenize(source)) {
    if (token.kind != course::Token::Kind::kComment) continue;
    for (size_t at = token.begin; at < token.end; ++at) {
      if (source[at] != '\n') source[at] = ' ';
    }
  }
  return source;
}

}  // namespace warpschool::authoring
