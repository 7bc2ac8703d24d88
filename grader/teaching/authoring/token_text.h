#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "results/language.h"

namespace warpschool::authoring {

// Code or prose as words and symbols, without what changes when it is pasted elsewhere: layout,
// quotation marks, and the signs that begin a line of a comment or a quotation.
class TokenText {
 public:
  struct Word {
    size_t origin = 0;  // In the source.
    int line = 0;
    size_t begin = 0;  // In `joined`.
    size_t end = 0;
    int weight = 1;  // 2 straight after another word: prose recurs by chance less than code does.
  };

  // A run that is too long to be commonplace: some 13 words of prose, or 20 of code.
  struct Passage {
    size_t hash = 0;
    std::span<const Word> words;
  };

  explicit TokenText(std::string_view source);

  // One from every word that has enough after it.
  std::vector<Passage> passages() const;
  // The same measure as a passage's, which is 26.
  int weight() const;
  // Where all of `part` stands in this text.
  std::optional<int> line_of(const TokenText& part) const;

 private:
  std::string joined_ = " ";  // With a space after each token.
  std::vector<Word> words_;
};

// With spaces in place of the language's comments.
std::string without_comments(std::string source, results::Language language);

}  // namespace warpschool::authoring
